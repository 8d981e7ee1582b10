// java -cp /usr/share/java/jna.jar WithJna.java SEQUENCES.fa: an evolution strategy on logits.
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.PointerByReference;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;

public class WithJna {
    @Structure.FieldOrder({"status", "message"})
    public static class Failure extends Structure {
        public int status;
        public byte[] message = new byte[1020];
    }

    // The first members of motifscan_population. A struct may end early: the rest keep their defaults.
    @Structure.FieldOrder({"size", "genes", "type", "scale", "count", "candidateStride",
                           "columnStride", "baseStride", "widths", "width"})
    public static class Population extends Structure {
        public long size;
        public Pointer genes;
        public int type, scale;
        public long count, candidateStride, columnStride, baseStride;
        public Pointer widths;
        public int width;
    }

    public interface Motifscan extends Library {
        int DOUBLE = 0, LOGITS = 1;

        int motifscan_create(Pointer options, PointerByReference handle, Failure error);
        int motifscan_add_file(Pointer handle, String path, Failure error);
        int motifscan_add_shuffles(Pointer handle, Pointer range, long seed, Failure error);
        long motifscan_sequence_count(Pointer handle);
        void motifscan_population_init(Population population, long size, Pointer genes, int type,
                                       long count, int width);
        int motifscan_fitness(Pointer handle, Population population, long positives,
                              double[] fitness, Failure error);
        void motifscan_free(Pointer handle);
    }

    static final int WIDTH = 12, GENES = 4 * WIDTH, CHILDREN = 200, PARENTS = 20;
    static final Motifscan library = Native.load("motifscan", Motifscan.class);
    static final Failure failure = new Failure();

    static void must(int status) {
        if (status != 0)
            throw new IllegalStateException(Native.toString(failure.message));
    }

    public static void main(String[] arguments) {
        PointerByReference made = new PointerByReference();
        must(library.motifscan_create(null, made, failure));
        Pointer handle = made.getValue();
        must(library.motifscan_add_file(handle, arguments[0], failure));
        long positives = library.motifscan_sequence_count(handle);
        must(library.motifscan_add_shuffles(handle, null, 1, failure));

        Memory genes = new Memory(8L * CHILDREN * GENES);
        Population population = new Population();
        library.motifscan_population_init(population, population.size(), genes, Motifscan.DOUBLE,
                                          CHILDREN, WIDTH);
        population.scale = Motifscan.LOGITS;

        Random random = new Random(1);
        double[][] parents = new double[PARENTS][GENES];
        double[] fitness = new double[CHILDREN];
        for (int generation = 0; generation < 80; generation++) {
            double[][] children = new double[CHILDREN][];
            for (int i = 0; i < CHILDREN; i++) {
                double spread = generation == 0 ? 1 : i == 0 ? 0 : 0.4;
                children[i] = Arrays.stream(parents[i % PARENTS])
                                  .map(gene -> gene + spread * random.nextGaussian()).toArray();
                genes.write(8L * i * GENES, children[i], 0, GENES);
            }
            must(library.motifscan_fitness(handle, population, positives, fitness, failure));
            parents = IntStream.range(0, CHILDREN).boxed()
                          .sorted(Comparator.comparingDouble(i -> -fitness[i])).limit(PARENTS)
                          .map(i -> children[i]).toArray(double[][]::new);
        }
        library.motifscan_free(handle);

        StringBuilder consensus = new StringBuilder();
        for (int column = 0; column < GENES; column += 4) {
            int best = 0;
            for (int base = 1; base < 4; base++)
                best = parents[0][column + base] > parents[0][column + best] ? base : best;
            consensus.append("ACGT".charAt(best));
        }
        System.out.println(consensus);
    }
}
