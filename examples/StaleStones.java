import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Scanner;
import java.util.Set;

/** A wrong solver: it never clears its stones, so each case inherits those before it. */
public class StaleStones {
    /** A cell is 32 * row + column. A snake is a string of cells, head first. */
    static final Set<Character> STONES = new HashSet<>();

    static int fewestMoves(int rows, int cols, String start) {
        Set<String> seen = new HashSet<>();
        List<String> level = List.of(start);
        for (int moves = 0; !level.isEmpty(); moves++) {
            List<String> nextLevel = new ArrayList<>();
            for (String snake : level) {
                if (snake.charAt(0) == 32 + 1) return moves;
                for (int step : new int[] {1, -1, 32, -32}) {
                    char head = (char) (snake.charAt(0) + step);
                    if (head / 32 < 1 || head / 32 > rows || head % 32 < 1 || head % 32 > cols) continue;
                    if (STONES.contains(head) || snake.indexOf(head) >= 0) continue;
                    String next = head + snake.substring(0, snake.length() - 1);
                    if (seen.add(next)) nextLevel.add(next);
                }
            }
            level = nextLevel;
        }
        return -1;
    }

    static char readCell(Scanner in) {
        return (char) (32 * in.nextInt() + in.nextInt());
    }

    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        for (int number = 1, rows; (rows = in.nextInt()) > 0; number++) {
            int cols = in.nextInt();
            StringBuilder snake = new StringBuilder();
            for (int left = in.nextInt(); left > 0; left--) snake.append(readCell(in));
            for (int left = in.nextInt(); left > 0; left--) STONES.add(readCell(in));
            System.out.println("Case " + number + ": " + fewestMoves(rows, cols, snake.toString()));
        }
    }
}
