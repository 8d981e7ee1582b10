% The Octave side of bindings.py: steady.m DEVICE same|new
forms = {floor(4 * rand(20, 100)), floor(4 * rand(20, 100))};
h = motifscan('open', forms{1}, 'device', argv(){1});
renews = strcmp(argv(){2}, 'new');
genes = rand(4, 16, 4);
for block = 1:10
    began = tic;
    for call = 1:10000
        if renews
            motifscan('replace', h, forms{mod(call, 2) + 1});
        end
        fitness = motifscan('fitness', h, genes, 10);
    end
    printf('%g\n', toc(began) / 10000);
    fflush(stdout);
    fread(stdin, 1);
end
motifscan('close', h);
