// Saves a query's whole result. The browser streams it to disk, and the page only watches.
import * as api from "./api.js";
import { byId, element } from "./dom.js";
import { statements } from "./sql.js";

const formats = {
  csv: { escape_formulas: true },
  xlsx: {},
  parquet: { nested: true },
  json: { nested: true },
};

/**
 * Saves a script's last query, and tells of that below its notices, which stay.
 * The statements before it are not repeated: they have written, and the session has what they defined.
 */
export async function download(script) {
  const sql = statements(script).at(-1).text;
  const format = byId("download-format").value;
  const name = `result.${format}`;
  const controller = new AbortController();
  const status = element("span", "", `Saving ${name}…`);
  const cancel = element("button", "quiet", "Cancel");
  const line = element("p", "notice", status, " ", cancel);
  cancel.addEventListener("click", () => controller.abort());
  byId("messages").append(line);

  try {
    const notices = await api.download(sql, { format, join: byId("join").value, ...formats[format] }, {
      signal: controller.signal,
      onProgress: (progress) => (status.textContent = `Saving ${name}… ${progress}`),
    });
    const shown = [...byId("messages").children].map((message) => message.textContent);
    line.replaceChildren(`Sent all the rows to ${name}.`);
    line.after(...notices.filter((notice) => !shown.includes(notice)).map((notice) => element("p", "notice", notice)));
  } catch (error) {
    line.className = "problem";
    line.replaceChildren(`${name} was not saved: ${error.message}`);
  }
  if (!line.isConnected) byId("messages").append(line);
}
