"""Reading PubMed XML beside pubmed_parser, and memory as the file grows."""

import gzip
import re
import tempfile
from itertools import cycle, islice
from pathlib import Path

from measuring import compare, data_folder, print_table

SIZES = (3_000, 30_000)


def write_baseline_file(path, count):
    """Repeat a real file's citations, wrapped as today's baseline files wrap them."""
    sample = gzip.decompress((data_folder() / "formats/pubmed/medline16n0902.xml.gz").read_bytes())
    citations = re.findall(rb"<MedlineCitation .*?</MedlineCitation>", sample, re.DOTALL)
    with gzip.open(path, "wb", 6) as file:
        file.write(b"<PubmedArticleSet>\n")
        for citation in islice(cycle(citations), count):
            file.write(b"<PubmedArticle>%b<PubmedData/></PubmedArticle>\n" % citation)
        file.write(b"</PubmedArticleSet>\n")


def main():
    rows = [
        ["Records", "bioglean", "pubmed_parser", "Ratio", "Memory to read", "Memory to extract"]
    ]
    for count in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            path, output = str(Path(folder, "pubmed.xml.gz")), str(Path(folder, "out.jsonl"))
            write_baseline_file(path, count)
            counted = f"assert sum(1 for _ in read({path!r})) == {count}"
            ours, theirs = compare(
                ("from bioglean import read", counted),
                ("from pubmed_parser import parse_medline_xml as read", counted),
            )
            extraction = f"write(load().stream(read({path!r})), {output!r})"
            [whole] = compare(("from bioglean import load, read, write", extraction), rounds=1)
        rows.append(
            [
                f"{count:,}",
                *(f"{count / each.work_seconds:,.0f} a second" for each in (ours, theirs)),
                f"{theirs.work_seconds / ours.work_seconds:.1f}",
                *(f"{each.peak_megabytes:.0f} MB" for each in (ours, whole)),
            ]
        )
    print_table(*rows)


if __name__ == "__main__":
    main()
