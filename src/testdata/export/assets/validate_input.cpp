// Exits with 42 if standard input is a valid file in the exact layout, and with 43 if not.
#include <cstdio>
#include <cstdlib>

const int MAX_CASE_COUNT = 300;
const bool EXIT_FREE = false;

void require(bool holds, const char* complaint) {
    if (!holds) {
        fprintf(stderr, "%s\n", complaint);
        exit(43);
    }
}

int number(int least, int most, char separator) {
    int value = 0, digits = 0, next;
    for (; (next = getchar()) >= '0' && next <= '9'; digits++) {
        require(digits == 0 || value > 0, "a number has a leading zero");
        value = 10 * value + next - '0';
        require(value <= most, "a number is too large");
    }
    require(digits > 0 && next == separator, "the layout is wrong");
    require(value >= least, "a number is too small");
    return value;
}

void check_case(int rows) {
    const int cols = number(1, 20, ' ');
    const int length = number(2, 8, '\n');
    bool taken[21][21] = {};
    int row = 0, col = 0;
    auto read_cell = [&] {
        row = number(1, rows, ' ');
        col = number(1, cols, '\n');
        require(!taken[row][col], "a cell is listed twice");
        taken[row][col] = true;
    };
    for (int place = 0; place < length; place++) {
        const int last_row = row, last_col = col;
        read_cell();
        require(place == 0 || abs(row - last_row) + abs(col - last_col) == 1, "the body has a gap");
    }
    require(!(EXIT_FREE && taken[1][1]), "the snake starts on the exit");
    for (int stones = number(0, rows * cols - length, '\n'); stones > 0; stones--) {
        read_cell();
        require(row > 1 || col > 1, "a stone lies on the exit");
    }
    require(getchar() == '\n', "no empty line follows a case");
}

int main() {
    int cases = 0;
    for (int rows; (rows = number(0, 20, ' ')) > 0; cases++) check_case(rows);
    number(0, 0, ' ');
    number(0, 0, '\n');
    require(cases >= 1 && cases <= MAX_CASE_COUNT, "the number of cases is out of range");
    require(getchar() == EOF, "more follows the closing 0 0 0");
    return 42;
}
