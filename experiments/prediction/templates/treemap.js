// Cut a box into one for each size, in proportion. The sizes are positive, the largest first.
// Rows run along the shorter side, and each grows for as long as its boxes become squarer.
function squarified(sizes, { x, y, width, height }) {
  const boxes = [];
  let left = sizes.reduce((sum, size) => sum + size, 0);
  while (boxes.length < sizes.length) {
    const start = boxes.length;
    const [side, length] = [Math.min(width, height), Math.max(width, height)];
    let [stop, total, best] = [start, 0, Infinity];
    while (stop < sizes.length) {
      const grown = total + sizes[stop];
      const shape = (length * grown * grown) / (left * side); // of a box of size 1
      const worst = Math.max(shape / sizes[stop], sizes[start] / shape);
      if (worst > best) break;
      [stop, total, best] = [stop + 1, grown, worst];
    }
    const depth = length * Math.min(total / left, 1);
    const isAcross = width >= height;
    let offset = 0;
    for (const size of sizes.slice(start, stop)) {
      const extent = (side * size) / total;
      boxes.push(
        isAcross
          ? { x, y: y + offset, width: depth, height: extent }
          : { x: x + offset, y, width: extent, height: depth },
      );
      offset += extent;
    }
    if (isAcross) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
    left -= total;
  }
  return boxes;
}
