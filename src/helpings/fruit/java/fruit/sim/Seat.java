package fruit.sim;

/** Gives an entry the calls that the 2013 simulator would: one for every bowl that comes by. */
public final class Seat {
    private final Player player;
    private final int[] toCome;

    public Seat(Player player, int seat, int size, int[] points) {
        this.player = player;
        toCome = new int[] {size - seat, seat + 1};
        player.seat = seat;
        player.init(size, points);
    }

    /** {@code kept} is the number of the bowl that the seat has in this helping, or -1. */
    public boolean show(int helping, int number, int[] bowl, int kept) {
        boolean last = --toCome[helping] == 0;
        boolean canPick = kept < 0 || number <= kept;
        return player.pass(bowl, number, helping, canPick, canPick && last);
    }
}
