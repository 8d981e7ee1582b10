% octave with_octave.m SEQUENCES.fa: an evolution strategy on logits. In MATLAB, set `file` instead.
file = argv(){1};
width = 12;
children = 200;
parents = 20;

h = motifscan('open', file);
positives = motifscan('shuffle', h) / 2;

randn('state', 1);
logits = randn(4, width, children);
for generation = 1:80
    [~, order] = sort(motifscan('fitness', h, logits, positives, 'logits'), 'descend');
    best = logits(:, :, order(1));
    logits = logits(:, :, order(mod(0:children - 1, parents) + 1));
    logits(:, :, 2:end) = logits(:, :, 2:end) + 0.4 * randn(4, width, children - 1);
end
motifscan('close', h);

[~, bases] = max(best);
letters = 'ACGT';
disp(letters(bases));
