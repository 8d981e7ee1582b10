"""A motif file that is spoilt or can be read two ways is refused, with the place and the cause."""

import pytest
from motif_files import COUNTS, MEME_HEAD, MEME_MATRIX, RECORDS, SHARES, by_base, by_position

from helpers import refusal, write

MEME = MEME_HEAD + "MOTIF X\n" + MEME_MATRIX
LABELLED = ">X\n" + by_base(COUNTS, " ", "{} ")
HEADED = "pos,A,C,G,T\n" + by_position(COUNTS, ",", "{},")
BARE = by_position(COUNTS, ",")
TRANSFAC = RECORDS["transfac"][0]
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"

CASES = [
    # No motifs at all
    ("\n", "m: no motifs: the file is empty"),
    ("Dear all,\nsee the attachment.\n", "m: no motifs: it has no matrix of MEME, JASPAR"),
    (MEME_HEAD, "m: no motifs"),
    (">chr1\nACGTTGCA\n", "m:2: this is a sequence"),
    ("@read\nACGT\n+\nIIII\n", "m:1: this is a sequence"),
    ("<?xml version='1.0'?>\n<MEME>", "m:1: this is XML"),
    ('{"pfm": {"A": [1, 2]}}', "m:1: this is JSON"),
    ("A 0.3\nC 0.2\nG 0.2\nT 0.3\n", "m:1: motif m: one frequency for each base is a background"),
    # A header with no matrix
    (">ACGT\tY\t4.5\n", "m:1: motif Y: no matrix"),
    (">Y\n" + LABELLED, "m:1: motif Y: no matrix"),
    (LABELLED + ">Y\n", "m:6: motif Y: no matrix"),
    (MEME + "MOTIF Y\n", "m:13: motif Y: no matrix"),
    ("AC  Y\nXX\n//\n" + TRANSFAC, "m:1: motif Y: no matrix"),
    ("Y\n" + RECORDS["hocomoco"][0], "m:1: motif Y: no matrix"),
    ("TF\tT\nMotif\tY\nPos\tA\tC\tG\tT\n" + RECORDS["cisbp"][0], "m:1: motif Y: no matrix"),
    ("Pos\tA\tC\tG\tT\n", "m:1: motif m: no matrix"),
    # Shapes
    (LABELLED.replace("G 3 ", "G "), "m:4: motif X: the row for G has 5 counts, but the first has 6"),
    (LABELLED.replace("G 3", "C 3"), "m:4: motif X: a second row for C"),
    (LABELLED.replace("G 3", "3"), "m:4: motif X: the row starts with '3'"),
    (LABELLED.replace("A 14", "14"), "m:3: motif X: this row has a label"),
    (LABELLED.partition("T 1")[0], "m:1: motif X: there is no row for T"),
    (BARE.replace("2,5,11,2", "2,5,11"), "m:2: motif m: the row has 3 numbers, but the first has 4"),
    (BARE.replace("2,5,11,2", ",2,5,11,2"), "m:2: motif m: the row starts in cell 2"),
    (BARE.replace("2,5,11", "2,,11"), "m:2: motif m: cell 2 of the row is empty"),
    (by_base(COUNTS, order="ACG"), "m:1: motif m: 3 rows of 6 numbers"),
    (by_base(COUNTS) * 2, "m:6: motif m: at least 6 rows of 6 numbers"),
    (by_position(COUNTS, start="7\t"), "6 rows of 5 numbers"),
    (">X\n" + by_base(COUNTS) + ">Y\n" + by_position(COUNTS), "m:6: motif Y: 6 rows of 4 numbers, where"),
    (HEADED.replace("3,1,0,3,16\n", ""), "m:4: motif m: position '4' follows 2"),
    (HEADED.replace(",16", ",16,1"), "m:4: motif m: the row has 6 cells, but the heading calls for 5"),
    (HEADED.replace(",16", ","), "m:4: motif m: cell 5 of the row is empty"),
    (HEADED.replace("A,C,G,T", "A,C,G,G"), "m:1: motif m: the heading must name each of A, C, G and T"),
    (HEADED * 2, "m:8: motif m: a heading inside a matrix"),
    ("base,1,2,3,4,6,7\n" + by_base(COUNTS, ",", "{},"), "'6' is not the next position"),
    ("base,1,2,3\n" + by_base(COUNTS, ",", "{},"), "m:2: motif m: the row for A has 6 counts"),
    (TRANSFAC.replace("03  1  0  3  16  N\n", ""), "m:8: motif X1.1: position '04' follows 2"),
    (TRANSFAC.replace("  0  3  16  N", "  3  16  N"), "m:8: motif X1.1: 'N' is not a number"),
    (TRANSFAC.replace("G  T", "G"), "m:5: motif X1.1: the heading must name"),
    (TRANSFAC + LABELLED, "m:15: '>X' is neither a tag of TRANSFAC's nor a row"),
    (MEME.replace("w= 6", "w= 7"), "motif X: w= says 7 rows, but there are 6"),
    (MEME.replace(" 0.7 0.1", " 0.8"), "m:7: motif X: a row has 3 numbers, not 4"),
    (
        MEME.replace("w= 6 ", "").replace("\n 0.4", "\nURL x\n 0.4"),
        "m:13: motif X: a row of numbers stands apart",
    ),
    (MEME + MEME_MATRIX, "m:13: a matrix without a MOTIF line"),
    (MEME.replace("MOTIF X", "MOTIF"), "m:5: MOTIF has no ID"),
    # Totals
    (HEADED + "Total,30,28,37,25\n", "m:8: motif m: 'Total' is not a position's number"),
    (BARE + "30,28,37,25\n", "m:1: motif m: the last position is the sum of the others"),
    (by_base([*COUNTS, [30, 28, 37, 25]], ",", "{},"), "the last position is the sum of the others"),
    # Two formats in one file
    (MEME + LABELLED, "m:14: this matrix is not in MEME's format"),
    (MEME + TRANSFAC, "m:17: this matrix is not in MEME's format"),
    (MEME + RECORDS["uniprobe"][0], "m:14: this matrix is not in MEME's format"),
    (LABELLED + MEME, "m:6: this line is in MEME's format"),
    ("X\n1 2 3 4\nY\nlog-odds matrix:\n1 0 -1 -1\n", "m:4: this line is in MEME's format"),
    # Values
    (MEME.replace("0.7", "7"), "m:7: motif X: a row of probabilities sums to 7.3"),
    (LABELLED.replace("16", "NaN"), "m:5: motif X: 'NaN' is not a number"),
    (LABELLED.replace("16", "1e999"), "m:5: motif X: '1e999' is not a number"),
    (MEME.replace("0.7", "nan"), "m:7: motif X: 'nan' is not a number"),
    (MEME.replace("0.7", "x"), "m:7: motif X: 'x' is not a number"),
    (MEME.replace("nsites= 20", "nsites= many"), "m:6: motif X: nsites= is followed by 'many'"),
    (MEME.replace("0.7 0.1", "0.9 -0.1"), "m:7: motif X: -0.1 is negative"),
    ("X\n" + BARE.replace("2,5,11,2", "NA,NA,NA,NA"), "m:3: motif X: 'NA' is not a number"),
    ("X\n" + BARE.replace("2,5,11,2", "x,x,x,x"), "m:3: motif X: a row for x"),
    ("X\n" + BARE.replace("2,5,11,2", "-,-,-,-"), "m:3: motif X: '-' is not a number"),
    (BARE.replace("2,5,11", "#DIV/0!,5,11"), "m:2: motif m: '#DIV/0!' is not a number"),
    (BARE.replace("2,5,11,2", "0,0,0,0"), "m:1: motif m: column 2 is all zeros"),
    (BARE.replace("2,5,11,2", "1e308,1e308,0,0"), "m:1: motif m: column 2 has counts too large"),
    (by_position(SHARES).replace("0.55", "5.5"), "the probabilities of column 2 sum to 5.95"),
    (LABELLED.replace("16", "-16"), "m:1: motif X: the values are not counts"),
    (">X\n1 -1 -1 -1\n-inf -inf -inf -inf\n", "m:1: motif X: column 2 allows no base"),
    (
        MEME.replace("MOTIF", "Background letter frequencies\nA 0.3 C x\nMOTIF"),
        "m:6: the background has no frequency for C",
    ),
    (MEME.replace("MOTIF", "Background letter frequencies\nA 0.5 C 0.5\nMOTIF"), "m:5: the background needs"),
    ("X\n1 2 3 9\n- - - -\n1 2 3 9\n", "m:3: motif X: '-' is not a number"),
    ("X\n1 2 3 9\nx x x x\n1 2 3 9\n", "m:3: motif X: a row for x"),
    ("X\n1 2 3 9\n...\n1 2 3 9\n", "m:3: motif X: '...' is not a number"),
    # What can be read two ways
    ("0,1,2,3\n" + BARE, "m:1: motif m: the first position, 0 1 2 3, may only number the bases"),
    (by_base([[1, 2, 3, 4], *COUNTS]), "m:1: motif m: the first position, 1 2 3 4, may only number"),
    (
        by_position(COUNTS[:4], ","),
        "m:1: motif m: a 4 x 4 table without labels can be read either way; start each row",
    ),
    ("A title\n" + by_position(COUNTS[:4], ","), "put 'A C G T' above the columns"),
    (">X\n9 0 0 0\n0 0 9 0\n0 0 0 9\n0 9 0 0\n", "or give --motif-format jaspar"),
    ("0,1,2,3\n" + by_position(COUNTS[:4], ","), "a 5 x 4 table without labels"),
    (by_position(COUNTS).replace("16", "1,600"), "m:3: motif m: '1,600' may have a decimal mark or one for"),
    (by_position(COUNTS).replace("16", "1.600"), "m:3: motif m: '1.600' may have a decimal mark or one for"),
    (">X\n" + by_position(COUNTS, ";").replace("16", "1.600"), "m:4: motif X: '1.600' may have"),
    (by_position(COUNTS, ";").replace("16", "1.600,5"), "'1.600,5' is not a number; write thousands without"),
    (by_position(COUNTS, ";").replace("16", "1\xa0600"), "is not a number; write thousands without"),
    (by_position(SHARES, ";").replace("0.55", "0,55"), "m:2: motif m: '0,55' has a ',', but an earlier"),
    # Protein
    (MEME.replace("ACGT", AMINO_ACIDS), "not protein"),
    ("Background letter frequencies\nA 0.1 C 0.1 D 0.1\n", "not protein"),
    (
        "MOTIF X\nletter-probability matrix:\n" + "0.05 " * 20,
        "m:3: motif X: a row has 20 numbers, not 4; is this a protein",
    ),
    ("ID X\nP0 " + " ".join(AMINO_ACIDS) + "\n01" + " 1" * 20, "m:2: motif X: the heading has 20 letters"),
    (">X\n" + "".join(f"{letter} [ 1 2 3 ]\n" for letter in AMINO_ACIDS), "m:4: motif X: a row for D"),
    (">X\n" + ("1 " * 20 + "\n") * 8, "is this a protein motif?"),
]


@pytest.mark.parametrize(("content", "message"), CASES, ids=[message for _, message in CASES])
def test_a_bad_file_is_refused_with_the_place_and_the_cause(content, message):
    assert message in refusal(1, "convert", write("m", content), "--to", "meme")


@pytest.mark.parametrize(
    ("content", "form", "message"),
    [
        (by_position(COUNTS), "jaspar", "call for a row for each base"),
        (by_base(COUNTS), "hocomoco", "call for a column for each base"),
        (MEME, "jaspar", "m:1: this line is in MEME's format, but the lines before it or --motif-format"),
        (TRANSFAC, "table", "m:2: this line is in TRANSFAC's format"),
        (BARE, "meme", "m: no motifs in the format 'meme'"),
        (LABELLED, "transfac", "m:1: '>X' is neither a tag"),
    ],
    ids=range(6),
)
def test_a_file_is_not_bent_to_a_format_that_it_lacks(content, form, message):
    assert message in refusal(1, "convert", write("m", content), "--to", "meme", "--motif-format", form)


def test_an_unknown_format_is_a_wrong_call():
    assert "'xml' is no motif format; they are meme" in refusal(2, "scan", "m", "a", "--motif-format", "xml")
    assert "meme|jaspar|homer|transfac|svg, not 'xml'" in refusal(2, "convert", "ACGT", "--to", "xml")
    assert "convert needs --to" in refusal(2, "convert", "ACGT", "-o", "m.txt")
