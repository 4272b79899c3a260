// A Battleship bot for seatrial. It reads lines, and answers `hello`, `place` and `shoot`.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** It is not public, so its file may have any name. */
final class MyBot {
  private int columns;
  private int rows;
  private String touching = "";
  private final List<Integer> fleet = new ArrayList<>();
  private String turns = "alternate"; // or "again-on-hit", where a hit earns another shot
  private double parity = 1; // the chance to hunt on the checkerboard; try mine:parity=0/0.5/1
  private SplittableRandom random = new SplittableRandom(0);
  private final List<Cell> unshot = new ArrayList<>();
  private final List<Cell> targets = new ArrayList<>();

  /** A column and a row, from 0. */
  record Cell(int x, int y) {
    static Cell read(String name) {
      return new Cell(name.charAt(0) - 'A', Integer.parseInt(name.substring(1)) - 1);
    }

    String name() {
      return (char) ('A' + x) + Integer.toString(y + 1);
    }
  }

  void newGame(long seed) {
    random = new SplittableRandom(seed); // the same seed must give the same game
    targets.clear();
    unshot.clear();
    for (int y = 0; y < rows; y++) {
      for (int x = 0; x < columns; x++) {
        unshot.add(new Cell(x, y));
      }
    }
  }

  /** Whether the rules forbid two different ships on these cells. */
  boolean tooClose(Cell a, Cell b) {
    int dx = Math.abs(a.x - b.x);
    int dy = Math.abs(a.y - b.y);
    return switch (touching) {
      case "never" -> Math.max(dx, dy) <= 1;
      case "corners" -> dx + dy <= 1;
      default -> a.equals(b);
    };
  }

  /** Places the ships at random, and starts again every 1000 tries in case one has no room left. */
  String place() {
    List<Cell> taken = new ArrayList<>();
    List<String> positions = new ArrayList<>();
    for (int tries = 1; positions.size() < fleet.size(); tries++) {
      if (tries % 1000 == 0) {
        taken.clear();
        positions.clear();
      }

      int length = fleet.get(positions.size());
      int x = random.nextInt(columns);
      int y = random.nextInt(rows);
      boolean isVertical = random.nextBoolean();
      List<Cell> ship = new ArrayList<>();
      for (int i = 0; i < length; i++) {
        ship.add(isVertical ? new Cell(x, y + i) : new Cell(x + i, y));
      }
      boolean isOnBoard = ship.stream().allMatch(cell -> cell.x < columns && cell.y < rows);
      if (isOnBoard && ship.stream().noneMatch(a -> taken.stream().anyMatch(b -> tooClose(a, b)))) {
        taken.addAll(ship);
        positions.add(ship.get(0).name() + (isVertical ? "v" : "h") + length);
      }
    }
    return String.join(" ", positions);
  }

  /** Fires beside a hit if it can, and hunts otherwise. Your ideas go here. */
  String shoot() {
    if (unshot.isEmpty()) {
      return "resign"; // gives up this game, and keeps the bot running
    }

    targets.retainAll(unshot);
    Cell chosen;
    if (targets.isEmpty()) {
      List<Cell> checkerboard = unshot.stream().filter(cell -> (cell.x + cell.y) % 2 == 0).toList();
      boolean usesCheckerboard = !checkerboard.isEmpty() && random.nextDouble() < parity;
      List<Cell> choices = usesCheckerboard ? checkerboard : unshot;
      chosen = choices.get(random.nextInt(choices.size()));
    } else {
      chosen = targets.get(targets.size() - 1);
    }
    unshot.remove(chosen);
    return chosen.name();
  }

  void recordHit(Cell cell) {
    targets.add(new Cell(cell.x - 1, cell.y));
    targets.add(new Cell(cell.x + 1, cell.y));
    targets.add(new Cell(cell.x, cell.y - 1));
    targets.add(new Cell(cell.x, cell.y + 1));
  }

  void readRules(String[] words) {
    columns = Integer.parseInt(words[1]);
    rows = Integer.parseInt(words[2]);
    touching = words[3];
    for (int i = 5; i < words.length; i++) {
      fleet.add(Integer.parseInt(words[i]));
    }
  }

  static void answer(String line) {
    System.out.println(line);
    System.out.flush(); // without the flush, the answer may never arrive
  }

  void handle(String line) {
    String[] words = line.split(" ");
    switch (words[0]) {
      case "rules" -> readRules(words);
      case "turns" -> turns = words[1];
      case "set" -> parity = words[1].equals("parity") ? Double.parseDouble(words[2]) : parity;
      case "hello" -> answer(parity >= 0 && parity <= 1 ? "ready" : "refuse parity is 0 to 1");
      case "game" -> newGame(Long.parseLong(words[1]));
      case "place" -> answer(place());
      case "shoot" -> answer(shoot());
      case "hit", "sunk" -> recordHit(Cell.read(words[1]));
      case "illegal" -> System.err.println(line); // only with --retries; the same question follows
      case "quit" -> System.exit(0);
      default -> {
        // Other lines need no answer.
      }
    }
  }

  public static void main(String[] arguments) throws IOException {
    MyBot bot = new MyBot();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      bot.handle(line);
    }
  }
}
