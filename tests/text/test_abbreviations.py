import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioglean.text.abbreviations import find_abbreviations


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Patients with malignant melanoma (MM) were enrolled.", {"MM": "malignant melanoma"}),
        ("CKD (chronic kidney disease) raises cardiac risk.", {"CKD": "chronic kidney disease"}),
        ("Relapse was frequent in older rats (Author et al., 2011).", {}),
        ("(A) Heparin lowered platelet counts.", {}),
        ("Both doxorubicin (DOX; 2 mg) and saline (n = 8).", {"DOX": "doxorubicin"}),
        ("We gave 5-fluorouracil [5-FU] daily.", {"5-FU": "5-fluorouracil"}),
        ("Use of proton pump inhibitors (PPIs) rose.", {"PPIs": "proton pump inhibitors"}),
        ("It caused torsades de pointes (TdP, twice).", {"TdP": "torsades de pointes"}),
        ("Many had relapsed. Infarction (MI) was rare.", {}),
    ],
)
def test_definitions(text, expected):
    found = find_abbreviations(text)
    assert {text[slice(*short)]: text[slice(*long)] for short, long in found} == expected


@given(
    st.lists(st.sampled_from(["İ", "ab ", "AB", "(", ")", " ", "b", ". ", "ß", "\n"])).map("".join)
)
def test_spans_lie_within_the_text(text):
    assert all(
        0 <= start < end <= len(text) for each in find_abbreviations(text) for start, end in each
    )
