// A Battleship bot for seatrial. Your ideas go into `shoot` and `place`, and `main` speaks the
// protocol for them.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Plays one solo game, or the games of one match. Many bots play at once, so keep all that changes
 * in fields that are not static. The class is not public, so its file may have any name.
 */
final class MyBot {
  private static final MyBot[] BOTS = new MyBot[256]; // by the number that starts their lines
  private static final StringBuilder ANSWERS = new StringBuilder();

  private static int columns;
  private static int rows;
  private static String touching = "";
  private static List<Integer> fleet = List.of();
  private static String turns = "alternate"; // or "again-on-hit", where a hit earns another shot
  private static String hitRule = "plain"; // or "named", where a result ends as in `hit B7 ship 3`
  private static String salvo = "1"; // or more, or "ships": results then follow a whole volley
  private static double parity = 1; // the chance to hunt on the checkerboard; try mine:parity=0/1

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

  /** Hears a line that needs no answer, such as `miss B7`, `sunk B7 3 B5v3` or `incoming C4`. */
  void hear(String[] words) {
    if (words[0].equals("hit") || words[0].equals("sunk")) {
      Cell cell = Cell.read(words[1]);
      targets.add(new Cell(cell.x - 1, cell.y));
      targets.add(new Cell(cell.x + 1, cell.y));
      targets.add(new Cell(cell.x, cell.y - 1));
      targets.add(new Cell(cell.x, cell.y + 1));
    } else if (words[0].equals("illegal")) {
      System.err.println(String.join(" ", words)); // only with --retries; the same question follows
    }
  }

  static void readRules(String[] words) {
    columns = Integer.parseInt(words[1]);
    rows = Integer.parseInt(words[2]);
    touching = words[3];
    fleet = Arrays.stream(words).skip(5).map(Integer::valueOf).toList();
  }

  static void send(String lines) {
    System.out.print(lines);
    System.out.flush(); // without the flush, the answers may never arrive
  }

  static void passOn(int number, String[] words) {
    switch (words[0]) {
      case "match" -> BOTS[number] = new MyBot();
      case "game" -> BOTS[number].newGame(Long.parseLong(words[1]));
      case "place" -> ANSWERS.append(number + " " + BOTS[number].place() + "\n");
      case "shoot" -> ANSWERS.append(number + " " + BOTS[number].shoot() + "\n");
      default -> BOTS[number].hear(words);
    }
  }

  static void handle(String[] words) {
    switch (words[0]) {
      case "rules" -> readRules(words);
      case "turns" -> turns = words[1];
      case "hits" -> hitRule = words[1];
      case "salvo" -> salvo = words[1];
      case "set" -> parity = words[1].equals("parity") ? Double.parseDouble(words[2]) : parity;
      case "hello" -> {
        boolean isValid = parity >= 0 && parity <= 1;
        send(isValid ? "ready slots " + BOTS.length + " reusable\n" : "refuse parity is 0 to 1\n");
      }
      case "go" -> {
        send(ANSWERS.toString());
        ANSWERS.setLength(0);
      }
      case "quit" -> System.exit(0);
      default -> {
        if (Character.isDigit(words[0].charAt(0))) {
          passOn(Integer.parseInt(words[0]), Arrays.copyOfRange(words, 1, words.length));
        }
      }
    }
  }

  public static void main(String[] arguments) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      handle(line.split(" "));
    }
  }
}
