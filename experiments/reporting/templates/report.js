const FIRST_ROWS = 15;

// A long table shows its first rows, and says how many there are.
for (const table of document.querySelectorAll("table")) {
  const rows = [...table.tBodies[0].rows];
  if (rows.length <= FIRST_ROWS + 5) continue;
  const button = add(table.closest("figure"), "button", "", "screen");
  const fold = (isFolded) => {
    for (const row of rows.slice(FIRST_ROWS)) row.classList.toggle("folded", isFolded);
    button.textContent = isFolded ? `${FIRST_ROWS} of ${rows.length} rows. Show all` : `Show only the first ${FIRST_ROWS} rows`;
    button.ariaExpanded = String(!isFolded);
    button.onclick = () => fold(!isFolded);
  };
  fold(true);
}
