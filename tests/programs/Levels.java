// Model-written, in the style of a Java course: a search level by level, on packed states.
import java.io.*;
import java.util.*;

public class Levels {
    static final int[] DR = {-1, 0, 1, 0};
    static final int[] DC = {0, 1, 0, -1};
    static StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));
    static int[] queue = new int[900000];
    static int height, width, size;
    static boolean[][] blocked;

    static int nextInt() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    static boolean isFree(int row, int col, int shape, int toRow, int toCol) {
        if (toRow < 1 || toRow > height || toCol < 1 || toCol > width) return false;
        for (int i = 0; i < size - 1; i++) {
            row += DR[shape & 3];
            col += DC[shape & 3];
            shape >>= 2;
            if (row == toRow && col == toCol) return false;
        }
        return !blocked[toRow][toCol];
    }

    static int search(int start) {
        BitSet seen = new BitSet();
        int first = 0, last = 0;
        queue[last++] = start;
        seen.set(start);
        for (int level = 0; first < last; level++) {
            for (int end = last; first < end; first++) {
                int row = queue[first] & 31, col = queue[first] >> 5 & 31, shape = queue[first] >> 10;
                if (row == 1 && col == 1) return level;
                for (int d = 0; d < 4; d++) {
                    int toRow = row + DR[d], toCol = col + DC[d];
                    if (!isFree(row, col, shape, toRow, toCol)) continue;
                    int moved = (shape << 2 | (d + 2) % 4) & ((1 << 2 * (size - 1)) - 1);
                    int state = moved << 10 | toCol << 5 | toRow;
                    if (seen.get(state)) continue;
                    seen.set(state);
                    queue[last++] = state;
                }
            }
        }
        return -1;
    }

    public static void main(String[] args) throws IOException {
        for (int test = 1; (height = nextInt()) != 0; test++) {
            width = nextInt();
            size = nextInt();
            int row = nextInt(), col = nextInt(), start = col << 5 | row;
            for (int i = 0; i < size - 1; i++) {
                int r = nextInt(), c = nextInt();
                for (int d = 0; d < 4; d++)
                    if (row + DR[d] == r && col + DC[d] == c) start |= d << (10 + 2 * i);
                row = r;
                col = c;
            }
            blocked = new boolean[21][21];
            for (int k = nextInt(); k > 0; k--) blocked[nextInt()][nextInt()] = true;
            System.out.println("Case " + test + ": " + search(start));
        }
    }
}
