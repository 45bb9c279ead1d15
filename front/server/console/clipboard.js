// Puts text on the clipboard.

/** navigator.clipboard is missing where the server is on another machine and has no TLS; a copy event works everywhere. */
export function copyText(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  window.addEventListener("copy", fill, true);
  document.execCommand("copy");
  window.removeEventListener("copy", fill, true);
}

/** A spreadsheet reads a cell in quotes as one, whatever tabs and line breaks it has. */
const asField = (cell) => (/^"|[\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

/** Returns one cell as it is, and several as the tab-separated text that spreadsheets paste. NULL is empty. */
export function spellCells(rows) {
  if (rows.length === 1 && rows[0].length === 1) return rows[0][0] ?? "";
  return rows.map((row) => row.map((cell) => asField(cell ?? "")).join("\t")).join("\n");
}
