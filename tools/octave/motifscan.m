% MOTIFSCAN  Score DNA sequences against populations of motif matrices, on the CPU or a CUDA GPU.
%
%   h = motifscan('open', SEQUENCES, NAME, VALUE, ...)
%   S = motifscan('score', h, THETA, ...)             positions x strands x candidates
%   [score, start, strand] = motifscan('best', h, THETA, ...)    each sequences x candidates
%   C = motifscan('counts', h, THETA, ...)            the bases of the best windows, like THETA
%   f = motifscan('fitness', h, THETA, POSITIVES, ...)           AUROC, a column; higher is better
%   motifscan('close', h)
%
%   n = motifscan('add', h, SEQUENCES)                n is the number of sequences in h
%   n = motifscan('shuffle', h, SEED)                 adds a shuffle of each, as controls
%   n = motifscan('replace', h, SEQUENCES, FIRST)     from the FIRST on
%   motifscan('background', h, B)                     B(i, j) for base j of sequence i; [] for none
%   name = motifscan('device', h)                     what has done the work so far
%
% The handle keeps the sequences on the device from call to call.
%
% SEQUENCES is a file's name, a cell array of strings, or has a sequence in each row: a char matrix,
% codes (A, C, G, T are 0 to 3, and NaN or -1 is unknown), or one-hot values, count x length x 4.
% The names for 'open' are 'device' ('auto', 'cpu', 'cuda'), 'background' ('uniform', 'A,C,G,T' or
% a file), 'strands' (2 or 1), 'threads' and 'skip_masked'.
%
% THETA is 4 x width x candidates, single or double, and S and C have its class. Two words may end
% these calls: 'logits' takes the softmax of each column, and 'rows' reads a candidates x (4 * width)
% matrix, as ga passes with UseVectorized. A candidate with a NaN or a negative probability has no
% windows, and a fitness of 0.
%
% Positions run through the sequences, joined, and S is NaN where there is no window. Starts count
% from 1, and a strand is 1 or -1. The first POSITIVES sequences are compared with the rest.
%
% This file is only the help; the MEX file beside it does the work.
