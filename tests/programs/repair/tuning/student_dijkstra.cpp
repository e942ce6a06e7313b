// Dijkstra's algorithm with a potential: a move towards the exit costs 0, any other move 2.
#include <bits/stdc++.h>

using Cell = std::pair<int, int>;
using Body = std::string;  // two characters per segment: row, column

const std::vector<Cell> DIRECTIONS = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

struct Puzzle
{
    int rows = 0, columns = 0;
    Body start;
    std::set<Cell> stones;
    std::map<Cell, int> toExit;

    std::vector<Cell> getNeighbours(const Cell &cell) const
    {
        std::vector<Cell> result;
        for (const auto &direction : DIRECTIONS)
        {
            int r = cell.first + direction.first;
            int c = cell.second + direction.second;
            if (r >= 1 && r <= rows && c >= 1 && c <= columns && stones.count({r, c}) == 0)
                result.push_back({r, c});
        }
        return result;
    }

    void computeDistances()
    {
        std::deque<Cell> todo = {{1, 1}};
        toExit[{1, 1}] = 0;
        while (!todo.empty())
        {
            Cell cell = todo.front();
            todo.pop_front();
            for (const Cell &other : getNeighbours(cell))
                if (toExit.emplace(other, toExit[cell] + 1).second)
                    todo.push_back(other);
        }
    }

    int solve()
    {
        computeDistances();
        Cell first(start[0], start[1]);
        if (toExit.find(first) == toExit.end())
            return -1;
        std::unordered_set<Body> finished;
        std::map<int, std::vector<Body>> buckets;
        buckets[toExit[first]].push_back(start);
        while (!buckets.empty())
        {
            int cost = buckets.begin()->first;
            std::vector<Body> &bucket = buckets.begin()->second;
            while (!bucket.empty())
            {
                Body body = bucket.back();
                bucket.pop_back();
                if (!finished.insert(body).second)
                    continue;
                Cell head(body[0], body[1]);
                if (head == Cell(1, 1))
                    return cost;
                for (const Cell &target : getNeighbours(head))
                {
                    bool collides = false;
                    for (size_t i = 0; i < body.size(); i += 2)
                        collides = collides || target == Cell(body[i], body[i + 1]);
                    if (collides)
                        continue;
                    Body moved = {char(target.first), char(target.second)};
                    moved += body.substr(0, body.size() - 2);
                    buckets[cost + 1 + toExit[target] - toExit[head]].push_back(moved);
                }
            }
            buckets.erase(cost);
        }
        return -1;
    }
};

int main()
{
    for (int test = 1;; test++)
    {
        Puzzle puzzle;
        int length = 0, count, r, c;
        std::cin >> puzzle.rows >> puzzle.columns >> length;
        if (length == 0)
            break;
        for (int i = 0; i < length; i++)
        {
            std::cin >> r >> c;
            puzzle.start += {char(r), char(c)};
        }
        std::cin >> count;
        while (count-- > 0)
        {
            std::cin >> r >> c;
            puzzle.stones.insert({r, c});
        }
        std::cout << "Case " << test << ": " << puzzle.solve() << "\n";
    }
}
