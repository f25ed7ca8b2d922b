/* The result files. They need the token, so they are fetched and then saved, not linked to. */
import { download } from "./api.js";
import { box, button, cell, make, note, perform, row, table } from "./elements.js";

const SAVING_MILLISECONDS = 60000;

/* In the order in which people want them. */
const descriptions = new Map([
  ["deduplicated.csv", "One merged record for each entity"],
  ["records.csv", "Every record with its cluster; a cluster's rows are together"],
  ["clusters.csv", "Each id and its cluster's id"],
  ["matches.csv", "Each record's match in the reference"],
  ["pairs.csv", "The linked pairs and their scores"],
  ["provenance.csv", "Which record gave each merged value"],
  ["cpf.csv", "The verdict on each record's CPF"],
  ["rejects.csv", "The rows that could not be read, and why"],
  ["report.html", "The report, as one page to keep or print"],
  ["report.json", "The report's figures"],
]);

/** @param {string} file */
async function save(file) {
  const href = URL.createObjectURL(await download(file));
  make("a", { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MILLISECONDS);
  return box("done", `${file} has gone to your browser's downloads.`);
}

/** @type {import("./types").Screen} */
export function drawDownload({ downloads }) {
  const files = [...new Set([...descriptions.keys(), ...downloads])].filter((file) =>
    downloads.includes(file),
  );
  const rows = files.map((file) => {
    const outlet = box("outlet");
    const fetcher = button("Download", () => perform(outlet, `Writing ${file}…`, () => save(file)));
    fetcher.ariaLabel = `Download ${file}`;
    return row(
      make("th", { scope: "row" }, file),
      cell([descriptions.get(file) || "", outlet]),
      cell(fetcher, "number"),
    );
  });
  return [
    make("h1", {}, "Download"),
    note(
      "Each file is written from the records as they are now, with your decisions. The files hold personal data.",
    ),
    box("roomy", table(["File", "Holds", ""], rows)),
  ];
}
