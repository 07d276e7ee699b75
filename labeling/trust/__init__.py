"""How far labels can be trusted: comparison, explanation, sweep and audit."""
