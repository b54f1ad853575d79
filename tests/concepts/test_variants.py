import pytest

from bioglean.concepts.variants import link_variants

SPELLINGS = {
    "dbSNP:rs113488022": ["rs113488022", "RS 113488022"],
    "HGVS:p.Val600Glu": [
        "V600E",
        "p.V600E",
        "pV600E",
        "p.(Val600Glu)",
        "Val600-->Glu",
        "Val(600)→Glu",
        "valine to glutamic acid substitution at codon 600",
        "Valine (V) to glutamate (E) at position 600",
        "glutamic acid for valine at residue 600",
    ],
    "HGVS:c.1799T>A": [
        "c.1799T>A",
        "c. 1799 T > A",
        "1799T-->A",
        "1799T/A",
        "c.T1799A",
        "T1799A",
        "T-to-A transversion at nucleotide 1799",
        "thymine to adenine at position 1799",
    ],
    "HGVS:p.Trp492Ter": ["W492X", "p.Trp492*", "Trp492Stop"],
    "HGVS:p.Gln787=": ["Q787Q", "p.Gln787="],
    "HGVS:c.-308G>A": ["-308G/A", "G-308A", "−308 G>A", "G to A at -308"],
    "HGVS:c.610-2A>G": ["c.610-2A>G"],
    "HGVS:c.*97G>A": ["c.*97G>A"],
    "HGVS:c.IVS3+1G>A": ["IVS3 + 1G-->A"],
    "HGVS:m.3243A>G": ["m.3243A>G"],
    "HGVS:c.677C>T": ["C677T"],
    "HGVS:p.Gly12Cys": ["G12C", "glycine-12 to cysteine"],
    "HGVS:p.Ala118Gly": ["p.A118G"],
}


@pytest.mark.parametrize(
    ("name", "code"), [(x, y) for y, names in SPELLINGS.items() for x in names]
)
def test_every_spelling_of_a_variant_has_one_id(name, code):
    assert [link.id for link in link_variants([name])[name].links] == [code]


@pytest.mark.parametrize(
    "name",
    ["", "G>A", "V600", "c.342delA", "p.G204VfsX17", "V600E/K", "735_736TG>AT", "-31TT", "c.V600E"],
)
def test_what_is_not_one_whole_substitution_has_no_link(name):
    assert link_variants([name])[name].links == ()


def test_a_name_that_fits_both_dna_and_protein_has_a_low_score():
    results = link_variants(["A118G", "V600E"])
    assert results["A118G"].score < 0.9 < results["V600E"].score
