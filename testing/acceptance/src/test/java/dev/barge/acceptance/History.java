package dev.barge.acceptance;

import dev.barge.acceptance.Estate.Content;
import dev.barge.acceptance.Estate.Place;
import dev.barge.acceptance.Order.Option;
import dev.barge.acceptance.Order.Pair;
import dev.barge.acceptance.Order.Verb;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What each machine's jobs have done, as the trees showed it. Barge's state is never read. Where a
 * run was disturbed, a fact that allows a loss is taken to hold, and one that forbids it is not.
 */
final class History {
  private record Row(Pair pair, Place copy) {}

  private record Copy(Row row, Content content) {}

  private record Moved(int machine, Place copy, Content content) {}

  private final Estate estate;

  /** Copies that a pair may have made, of sources that have not been deleted since. */
  private final Set<Copy> ofLivingSources = new HashSet<>();

  private final Map<Row, Content> verified = new HashMap<>();
  private final Set<Moved> moved = new HashSet<>();

  /** Every job whose state may still be there. */
  private final Set<Order> orders = new HashSet<>();

  History(Estate estate) {
    this.estate = estate;
  }

  boolean mayBeEarlierCopy(Order order, Place copy, Content content) {
    return ofLivingSources.contains(new Copy(new Row(order.pair(), copy), content));
  }

  boolean wasChangedSinceVerified(Order order, Place copy, Content content) {
    Content known = verified.get(new Row(order.pair(), copy));
    return known != null && known.number() != content.number();
  }

  boolean isAsVerified(Order order, Place copy, Content content) {
    return content.equals(verified.get(new Row(order.pair(), copy)));
  }

  /** The file stops counting as moved once a copy or mirror has found it in its own source. */
  private void foundInSource(Order order, Place copy, Content content) {
    moved.remove(new Moved(order.machine(), copy, new Content(content.number(), true)));
  }

  boolean wasMoved(Order order, Place copy, Content content) {
    return moved.contains(new Moved(order.machine(), copy, content));
  }

  boolean mayHaveMoved(Order order, Place copy) {
    return orders.stream()
        .anyMatch(
            old -> old.machine() == order.machine() && old.verb() == Verb.MV && old.writes(copy));
  }

  boolean isNewPair(Order order) {
    return orders.stream().noneMatch(old -> old.pair().equals(order.pair()));
  }

  /** In a bucket, a key that is deleted and put again between two runs looks edited. */
  void deleted(Place file) {
    if (estate.treeOf(file).site instanceof FileSite) {
      ofLivingSources.removeIf(
          copy -> file.equals(new Place(copy.row().pair().from(), copy.row().copy().name())));
    }
  }

  void changed(Place file) {
    moved.removeIf(copy -> copy.copy().equals(file));
  }

  /** What was moved is also noted beside the ledgers. */
  void ledgersDamaged(int machine) {
    verified.keySet().removeIf(row -> row.pair().machine() == machine);
  }

  void stateLost(int machine) {
    ledgersDamaged(machine);
    ofLivingSources.removeIf(copy -> copy.row().pair().machine() == machine);
    moved.removeIf(copy -> copy.machine() == machine);
    orders.removeIf(order -> order.machine() == machine);
  }

  void add(Turn turn, Map<Place, Content> after) {
    moved.removeIf(copy -> !copy.content().equals(after.get(copy.copy())));
    for (Order order : turn.orders) {
      orders.add(order);
      verified
          .keySet()
          .removeIf(
              row ->
                  row.pair().equals(order.pair())
                      && !(turn.isCalm() && turn.before.containsKey(row.copy())));
      if (turn.isCalm()) {
        ofLivingSources.removeIf(
            copy ->
                copy.row().pair().equals(order.pair())
                    && !turn.before.containsKey(order.source(copy.row().copy())));
      }
      turn.places().stream().filter(order::reads).forEach(file -> add(turn, order, file, after));
    }
    turn.places().stream().filter(file -> !after.containsKey(file)).forEach(this::deleted);
  }

  private void add(Turn turn, Order order, Place source, Map<Place, Content> after) {
    Row row = new Row(order.pair(), order.target(source));
    Content original = turn.before.get(source);
    boolean arrived =
        original != null && original.sound() && original.equals(after.get(row.copy()));
    if (arrived || !turn.isCalm() || !original.sound()) {
      for (Content content : turn.contentsAt(source)) {
        ofLivingSources.add(new Copy(row, new Content(content.number(), true)));
      }
    }
    if (order.verb() != Verb.MV) {
      turn.contentsAt(source).forEach(content -> foundInSource(order, row.copy(), content));
    }
    boolean examined = order.option() != Option.NO_CLOBBER || !turn.before.containsKey(row.copy());
    if (arrived && examined && turn.isCalm()) {
      verified.put(row, original);
    } else if (original != null && !original.sound()) {
      verified.remove(row);
    }
    if (arrived
        && order.verb() == Verb.MV
        && !after.containsKey(source)
        && turn.isLeftTo(order, source)
        && turn.isLeftTo(order, row.copy())) {
      moved.add(new Moved(order.machine(), row.copy(), original));
      ofLivingSources.removeIf(copy -> copy.row().equals(row));
    }
  }
}
