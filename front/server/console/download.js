// Saves a query's whole result. The browser streams it to disk, and the page only watches.
import * as api from "./api.js";
import { byId, element } from "./dom.js";

const formats = {
  csv: { escape_formulas: true },
  xlsx: {},
  parquet: { nested: true },
  json: { nested: true },
};

/** Tells of the download below the query's own notices, which stay. */
export async function download(sql) {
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
