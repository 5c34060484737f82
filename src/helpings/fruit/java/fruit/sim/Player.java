package fruit.sim;

/** The class that entries in the 2013 course format extend. */
public abstract class Player {
    int seat;

    public int getIndex() {
        return seat;
    }

    public abstract void init(int diners, int[] points);

    public abstract boolean pass(
            int[] bowl, int number, int helping, boolean canPick, boolean mustTake);
}
