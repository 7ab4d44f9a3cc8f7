package dev.barge.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** Something that Barge must reach in a row, as one figure. */
interface Goal {
  String description();

  /** The tools that Barge is compared with. */
  default List<String> peers() {
    return List.of();
  }

  /** Takes the costs of the {@link #peers}, in their order. */
  double figure(Cost barge, List<Cost> peers, Size size);

  boolean isMetBy(double figure);

  /** Wall time, against the fastest of the peers. */
  record Faster(double times, List<String> peers) implements Goal {
    Faster(double times, String... peers) {
      this(times, List.of(peers));
    }

    @Override
    public String description() {
      String peer = (peers.size() > 1 ? "the fastest of " : "") + String.join(" and ", peers);
      return "speed at least " + Double.toString(times).replaceFirst("\\.0$", "") + "x " + peer;
    }

    @Override
    public double figure(Cost barge, List<Cost> peers, Size size) {
      return peers.stream().mapToDouble(Cost::wallSeconds).min().orElseThrow()
          / barge.wallSeconds();
    }

    @Override
    public boolean isMetBy(double figure) {
      return figure >= times;
    }
  }

  /** Client CPU, against the most frugal of the peers. */
  record CpuWithin(double times, List<String> peers) implements Goal {
    @Override
    public String description() {
      return "CPU at most " + times + "x " + String.join(" and ", peers);
    }

    @Override
    public double figure(Cost barge, List<Cost> peers, Size size) {
      return barge.cpuSeconds() / peers.stream().mapToDouble(Cost::cpuSeconds).min().orElseThrow();
    }

    @Override
    public boolean isMetBy(double figure) {
      return figure <= times;
    }
  }

  /**
   * The time that a link or a store needs at its limit, as a share of Barge's, start-up included.
   */
  record ShareOfLimit(ToDoubleFunction<Size> leastSeconds) implements Goal {
    @Override
    public String description() {
      return "0.9 of the limit";
    }

    @Override
    public double figure(Cost barge, List<Cost> peers, Size size) {
      return leastSeconds.applyAsDouble(size) / barge.wallSeconds();
    }

    @Override
    public boolean isMetBy(double figure) {
      return figure >= 0.9;
    }
  }

  record Requests(int most) implements Goal {
    @Override
    public String description() {
      return "at most " + most + " requests";
    }

    @Override
    public double figure(Cost barge, List<Cost> peers, Size size) {
      return barge.requests();
    }

    @Override
    public boolean isMetBy(double figure) {
      return figure <= most;
    }
  }

  record RequestsWithin(int times, String peer) implements Goal {
    @Override
    public String description() {
      return "at most " + times + "x the requests of " + peer;
    }

    @Override
    public List<String> peers() {
      return List.of(peer);
    }

    @Override
    public double figure(Cost barge, List<Cost> peers, Size size) {
      return barge.requests() / peers.get(0).requests();
    }

    @Override
    public boolean isMetBy(double figure) {
      return figure <= times;
    }
  }

  record Resident(int mostMib) implements Goal {
    @Override
    public String description() {
      return "under " + mostMib + " MiB resident";
    }

    @Override
    public double figure(Cost barge, List<Cost> peers, Size size) {
      return barge.peakMib();
    }

    @Override
    public boolean isMetBy(double figure) {
      return figure < mostMib;
    }
  }

  record RequestsAFile(double most) implements Goal {
    @Override
    public String description() {
      return "at most " + most + " requests a file";
    }

    @Override
    public double figure(Cost barge, List<Cost> peers, Size size) {
      return barge.requests() / size.files();
    }

    @Override
    public boolean isMetBy(double figure) {
      return figure <= most;
    }
  }
}
