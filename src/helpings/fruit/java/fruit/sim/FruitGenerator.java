package fruit.sim;

/** Never called. Entries keep market generators in their folders, and those must compile. */
public interface FruitGenerator {
    int[] generate(int diners, int pieces);
}
