"""brat's standoff format: a `.txt` file for each text, with its annotations in an `.ann` file."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, count
from pathlib import Path

from bioglean.document import Document, Link, Mention, Relation, text_at
from bioglean.errors import InputError, RecordError
from bioglean.formats.checks import settle
from bioglean.formats.concept_ids import as_curie
from bioglean.formats.losses import lose, losing
from bioglean.formats.source import Records, Source, open_source
from bioglean.runtime.tally import Tally

_SPANS = re.compile(r"(\S+) (\d+ \d+(?:;\d+ \d+)*)")
_NOTE = "note"
# brat's ids must name a database, so a user's own bare code is filed under this one.
_OWN_CODES = "code:"
_LOST = (
    "metadata",
    "sections",
    "given tokens",
    "given sentences",
    "scores",
    "relations between concepts",
    "evidence",
)


def read_brat(source: Source) -> Records:
    """Read the pair of files to which `source` belongs."""
    if source.path is None:
        raise source.bad_file(None, "brat's files come in pairs, so they cannot be piped in.")
    try:
        with open_source(source.path.with_suffix(".txt"), source.options) as texts:
            text = texts.text(newline="")
        with open_source(source.path.with_suffix(".ann"), source.options) as annotations:
            lines = [(n, line.rstrip("\n")) for n, line in annotations.lines() if line.strip()]
        # brat counts a carriage return, but copying to Windows adds ones that it never counted.
        texts_to_try = dict.fromkeys([text.replace("\r\n", "\n"), text])
        text = max(texts_to_try, key=lambda each: sum(_agrees(line, each) for _, line in lines))
        document = Document(id=source.stem, text=text)
        _annotate(document, lines, annotations, source.repairs)
        yield annotations.checked(document, None)
    except InputError as error:
        yield RecordError(str(error))


def write_brat(documents: Iterable[Document], folder: Path, losses: Tally) -> None:
    folder.mkdir()
    entities: set[str] = set()
    relations: set[str] = set()
    taken: set[str] = set()
    for document in losing(documents, losses, *_LOST):
        safe = re.sub(r"[^\w.-]|^\.", "_", document.id)[:60] or "document"
        names = (safe if number == 1 else f"{safe}-{number}" for number in count(1))
        name = next(each for each in names if each.lower() not in taken)
        taken.add(name.lower())
        lose(losses, "ids that repeat or cannot name a file", document, name != document.id)
        (folder / f"{name}.txt").write_bytes(document.text.encode())
        lines = "".join(f"{line}\n" for line in _lines(document, losses))
        (folder / f"{name}.ann").write_bytes(lines.encode())
        entities |= {_word(each.type) for each in document.mentions}
        relations |= {_word(each.type) for each in document.relations if each.level == "mention"}
    configuration = [
        *("[entities]", *sorted(entities), "[relations]"),
        *(f"{kind}\tArg1:<ENTITY>, Arg2:<ENTITY>" for kind in sorted(relations)),
        *("<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>", "[events]", "[attributes]"),
    ]
    (folder / "annotation.conf").write_text("\n".join(configuration) + "\n", "utf-8")


def _mention(line: str) -> Mention | None:
    name, _, rest = line.partition("\t")
    body, _, text = rest.partition("\t")
    match = _SPANS.fullmatch(body.strip())
    if not (name.startswith("T") and match):
        return None
    spans = sorted((int(a), int(b)) for a, b in map(str.split, match[2].split(";")))
    start, end, fragments = spans[0][0], spans[-1][1], spans if len(spans) > 1 else []
    return Mention(id=name, start=start, end=end, text=text, type=match[1], fragments=fragments)


def _agrees(line: str, text: str) -> bool:
    mention = _mention(line)
    return mention is not None and text_at(text, mention.spans) == mention.text


def _annotate(
    document: Document, lines: list[tuple[int, str]], source: Source, repairs: Tally
) -> None:
    targets: dict[str, Mention | Relation] = {}
    # Mentions come first, then relations, since lines may refer to later ones.
    for number, line in sorted(lines, key=lambda each: (each[1][0] != "T", each[1][0] != "R")):
        try:
            if not _add(document, line, targets, repairs):
                repairs.add("events and what refers to them, left out", source.place(number))
        except KeyError as error:
            raise source.bad_record(number, f"there is no annotation {error}.") from None
        except (ValueError, IndexError):
            raise source.bad_record(number, "this is not a brat annotation.") from None


def _add(
    document: Document, line: str, targets: dict[str, Mention | Relation], repairs: Tally
) -> bool:
    """Add one line's annotation, and say whether a document can hold it."""
    if mention := _mention(line):
        targets[mention.id] = settle(mention, document, repairs)
        document.mentions.append(mention)
        return True
    name, body, *text = line.split("\t", 2)
    kind, *words = body.split()
    if name[0] in "R*":
        ends = [word.rpartition(":")[2] for word in words]
        if any(each.startswith("E") for each in ends):
            return False
        for head, tail in combinations(ends, 2):
            targets[name] = relation = Relation(
                type=kind, head=head, tail=tail, directed=name != "*"
            )
            document.relations.append(relation)
        return True
    if name[0] not in "ENAM#":
        raise ValueError
    if name[0] == "E" or words[0][0] == "E":
        return False
    target = targets[words[0]]
    if name[0] == "N" and isinstance(target, Mention):
        code = as_curie(" ".join(words[1:]).removeprefix(_OWN_CODES))
        target.links.append(Link(code, "".join(text) or None))
    elif name[0] == "#":
        target.attributes[_NOTE if kind == "AnnotatorNotes" else kind] = "".join(text)
    else:
        target.attributes[kind] = words[1] if words[1:] else True
    return True


def _lines(document: Document, losses: Tally) -> Iterator[str]:
    are_valid = all(re.fullmatch(r"T\d+", each.id) for each in document.mentions)
    ids = {
        each.id: each.id if are_valid else f"T{n}" for n, each in enumerate(document.mentions, 1)
    }
    numbers = count(1)

    def attributes(name: str, owner: Mention | Relation) -> Iterator[str]:
        lose(losses, "spaces in types", document, owner.type != _word(owner.type))
        for key, value in owner.attributes.items():
            if value is True or (isinstance(value, str) and value == _word(value) and key != _NOTE):
                setting = "" if value is True else f" {value}"
                yield f"A{next(numbers)}\t{_word(key)} {name}{setting}"
            elif isinstance(value, str):
                kind = "AnnotatorNotes" if key == _NOTE else _word(key)
                yield f"#{next(numbers)}\t{kind} {name}\t{_line(value)}"
            else:
                lose(losses, "attributes that are not text", document)

    for mention in document.mentions:
        name = ids[mention.id]
        offsets = ";".join(f"{start} {end}" for start, end in mention.spans)
        text = text_at(document.text, mention.spans)
        yield f"{name}\t{_word(mention.type)} {offsets}\t{_line(text)}"
        for link in mention.links:
            code = link.id if ":" in link.id else _OWN_CODES + link.id
            yield f"N{next(numbers)}\tReference {name} {_line(code)}\t{_line(link.name or '')}"
        yield from attributes(name, mention)
    for relation in document.relations:
        if relation.level == "mention":
            kind, head, tail = _word(relation.type), ids[relation.head], ids[relation.tail]
            if relation.directed:
                yield f"{(name := f'R{next(numbers)}')}\t{kind} Arg1:{head} Arg2:{tail}"
                yield from attributes(name, relation)
            else:
                yield f"*\t{kind} {head} {tail}"
                lose(
                    losses, "attributes of symmetric relations", document, len(relation.attributes)
                )


def _word(text: str) -> str:
    return "_".join(text.split()) or "_"


def _line(text: str) -> str:
    return re.sub(r"[\t\r\n]", " ", text)
