"""OBO Graphs JSON, as in `hp.json` and `mondo.json`."""

import re
from collections import defaultdict

import msgspec

from bioglean.concepts.terminologies.entries import Entries
from bioglean.concepts.terminologies.ontology import Term
from bioglean.formats.source import Source

START = re.compile(r'\{.*?"graphs"\s*:\s*\[', re.DOTALL)

_INEXACT = ("hasBroadSynonym", "hasNarrowSynonym", "hasRelatedSynonym")
_REPLACED_BY = ("IAO_0100001", "IAO:0100001")
_IS_A = ("is_a", "subClassOf")


class _Value(msgspec.Struct, gc=False):
    pred: str = ""
    val: str = ""


class _Meta(msgspec.Struct, rename="camel", gc=False):
    synonyms: list[_Value] = []
    basic_property_values: list[_Value] = []
    deprecated: bool = False

    def values(self, predicates: str | tuple[str, ...]) -> list[str]:
        return [each.val for each in self.basic_property_values if each.pred.endswith(predicates)]


class _Node(msgspec.Struct, gc=False):
    id: str
    lbl: str | None = None
    type: str | None = None
    meta: _Meta | None = None


class _Edge(msgspec.Struct, gc=False):
    sub: str
    pred: str
    obj: str


class _Graph(msgspec.Struct):
    nodes: list[_Node] = []
    edges: list[_Edge] = []


class _File(msgspec.Struct):
    graphs: list[_Graph]


def read_obo_graphs(source: Source) -> Entries:
    try:
        file = msgspec.json.decode(source.content().decode(source.encoding or "utf-8"), type=_File)
    except UnicodeError:
        raise source.wrong_encoding(None) from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise source.bad_file(None, f"is not OBO Graphs JSON, or is cut off: {error}.") from None
    for graph in file.graphs:
        parents = defaultdict(list)
        for edge in graph.edges:
            if edge.pred.endswith(_IS_A):
                parents[edge.sub].append(edge.obj)
        for node in graph.nodes:
            if node.type == "INDIVIDUAL":
                source.repairs.add("individuals, which are not classes, left out", node.id)
            elif node.type != "PROPERTY":
                yield from _term(node, parents[node.id]).entries(source.repairs)


def _term(node: _Node, parents: list[str]) -> Term:
    meta = node.meta or _Meta()
    return Term(
        id=node.id,
        name=node.lbl or "",
        synonyms=[each.val for each in meta.synonyms if not each.pred.endswith(_INEXACT)],
        inexact_synonyms=[each.val for each in meta.synonyms if each.pred.endswith(_INEXACT)],
        parents=parents,
        alternative_ids=meta.values("hasAlternativeId"),
        replaced_by=meta.values(_REPLACED_BY),
        is_obsolete=meta.deprecated,
    )
