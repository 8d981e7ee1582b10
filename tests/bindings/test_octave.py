"""The MEX gateway, through Octave's own assert."""

import subprocess
from pathlib import Path

import pytest

from helpers import PROGRAM, write

FOLDER = Path(PROGRAM).with_name("octave")
pytestmark = pytest.mark.skipif(not (FOLDER / "motifscan.mex").exists(), reason="the MEX file was not built")

START = """
rand('state', 1);
r = floor(4 * rand(6, 20)); B = 0.1 + 0.3 * rand(6, 20); theta = rand(4, 5, 3); letters = 'ACGT';
function expect_error(code, id, words)
  try, evalin('caller', code); catch failure
    assert(failure.identifier, ['motifscan:' id]);
    assert(any(strfind(failure.message, words)), failure.message);
    return;
  end
  error('no error from %s', code);
end
"""


def octave(script):
    command = [
        "octave-cli",
        "--no-history",
        "--path",
        FOLDER,
        write("script.m", START + script + "disp('end')"),
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (0, "end\n"), result.stderr


def test_scores_and_best_windows_follow_the_formula_in_double_and_single():
    octave("""
    h = motifscan('open', r, 'strands', 1);
    motifscan('background', h, B);
    expected = nan(20, 6, 3);
    for c = 1:3, for i = 1:6, for j = 1:16
      k = j:j + 4;
      cells = theta(sub2ind([4 5 3], r(i, k) + 1, 1:5, c * ones(1, 5)));
      expected(j, i, c) = sum(log(cells ./ B(i, k) + 1e-7));
    end, end, end
    assert(motifscan('score', h, theta), reshape(expected, 120, 1, 3), 1e-4);
    S = motifscan('score', h, single(theta));
    assert(S, single(reshape(expected, 120, 1, 3)), 1e-4);
    [score, start, strand] = motifscan('best', h, theta);
    [top, place] = max(expected);
    assert(score, squeeze(top), 5 / 200); assert(start, squeeze(place)); assert(strand, ones(6, 3));
    C = motifscan('counts', h, theta);
    assert(C(:, 1, 2), histc(r(sub2ind([6 20], (1:6)', start(:, 2))), 0:3));
    motifscan('close', h);
    """)


def test_every_form_of_sequences_and_genes_gives_one_fitness():
    octave("""
    h = motifscan('open', r);
    expected = motifscan('fitness', h, theta, 3);
    assert(size(expected), [3 1]); assert(numel(unique(expected)) > 1);
    text = letters(r + 1);
    file = fopen('s.fa', 'w');
    fprintf(file, '>s%d\\n%s\\n', [num2cell(1:6); cellstr(text)']{:}); fclose(file);
    for form = {text, cellstr(text), int8(r), single(r), r == reshape(0:3, 1, 1, 4), 's.fa'}
      other = motifscan('open', form{1});
      assert(motifscan('fitness', other, theta, 3), expected);
      motifscan('close', other);
    end
    assert(motifscan('fitness', h, reshape(theta, 20, 3)', 3, 'rows'), expected);
    assert(motifscan('fitness', h, log(theta), 3, 'logits'), expected);
    assert(size(motifscan('fitness', h, zeros(0, 20), 3, 'rows')), [0 1]);
    theta(1, 1, 2) = NaN;
    assert(motifscan('fitness', h, theta, 3), expected .* [1; 0; 1]);
    assert(motifscan('replace', h, {'ACG', 'N'}, 2), 6);
    assert(isnan(motifscan('best', h, theta(:, :, 1))), [false; true; true; false; false; false]);
    assert(motifscan('shuffle', h), 12); assert(motifscan('add', h, r), 18);
    clear functions
    assert(ischar(motifscan('device', h)));
    """)


def test_wrong_calls_are_errors_with_an_identifier():
    octave("""
    h = motifscan('open', r);
    expect_error('motifscan()', 'argument', 'action');
    expect_error('motifscan("scores", h, theta)', 'argument', 'no action');
    expect_error('motifscan("score", h)', 'argument', 'number of arguments');
    expect_error('motifscan("score", h + 1, theta)', 'argument', 'not an open handle');
    expect_error('motifscan("score", h, rand(5, 4))', 'argument', '4 x width');
    expect_error('motifscan("score", h, int32(theta))', 'argument', 'double or single');
    expect_error('motifscan("score", h, theta, "logit")', 'argument', 'neither');
    expect_error('motifscan("fitness", h, theta, 6)', 'argument', 'controls');
    expect_error('motifscan("background", h, B(:, 1:5))', 'argument', 'a column for each base');
    expect_error('motifscan("open", r + 1)', 'argument', '0 to 3');
    expect_error('motifscan("open", {"ACGT", 3})', 'argument', 'characters');
    expect_error('motifscan("open", r, "devise", "cpu")', 'argument', 'no option');
    expect_error('motifscan("open", "absent.fa")', 'system', 'absent.fa');
    file = fopen('twins.fa', 'w'); fprintf(file, '>twin\\nA\\n>twin\\nC\\n'); fclose(file);
    warning('error', 'motifscan:warning');
    expect_error('motifscan("add", h, "twins.fa")', 'warning', 'twin');
    motifscan('close', h);
    expect_error('motifscan("score", h, theta)', 'argument', 'not an open handle');
    """)
