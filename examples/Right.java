import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Scanner;

/** A right solver: breadth-first search over the head and two bits for each link of the body. */
public class Right {
    /** A cell is 32 * row + column, and d ^ 1 reverses the direction d. */
    static final int[] STEP = {-32, 32, -1, 1};

    static int fewestMoves(boolean[] open, int length, int start) {
        BitSet seen = new BitSet();
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        queue.add(start);
        for (int moves = 0; !queue.isEmpty(); moves++) {
            for (int left = queue.size(); left > 0; left--) {
                int state = queue.remove();
                int head = state >> 14;
                if (head == 32 + 1) return moves;
                for (int d = 0; d < 4; d++) {
                    boolean free = open[head + STEP[d]];
                    for (int i = 0, cell = head; i < length - 1; i++) {
                        cell += STEP[state >> 2 * i & 3];
                        free &= cell != head + STEP[d];
                    }
                    int links = (state << 2 | d ^ 1) & (1 << 2 * (length - 1)) - 1;
                    int next = head + STEP[d] << 14 | links;
                    if (free && !seen.get(next)) {
                        seen.set(next);
                        queue.add(next);
                    }
                }
            }
        }
        return -1;
    }

    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        for (int number = 1; ; number++) {
            int rows = in.nextInt(), cols = in.nextInt(), length = in.nextInt();
            if (rows == 0) return;
            int cell = 32 * in.nextInt() + in.nextInt();
            int start = cell << 14;
            for (int i = 0; i < length - 1; i++) {
                int next = 32 * in.nextInt() + in.nextInt(), d = 0;
                while (cell + STEP[d] != next) d++;
                start |= d << 2 * i;
                cell = next;
            }
            boolean[] open = new boolean[32 * 22];
            for (int row = 1; row <= rows; row++) java.util.Arrays.fill(open, 32 * row + 1, 32 * row + cols + 1, true);
            for (int left = in.nextInt(); left > 0; left--) open[32 * in.nextInt() + in.nextInt()] = false;
            System.out.println("Case " + number + ": " + fewestMoves(open, length, start));
        }
    }
}
