package dev.barge.core.append;

import dev.barge.core.execute.Shipment;
import dev.barge.core.read.Checksums;
import dev.barge.core.state.Ledger;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the files of a job that appends share: the sums of earlier copies, and what was said. */
public final class Appends {
  /** One 32-bit CRC is no proof for a file that is known to have changed, but two are. */
  static final Algorithm SECOND_SUM = Algorithm.CRC32;

  private final Ledger ledger;
  private final Consumer<String> notices;
  private final Set<String> told = ConcurrentHashMap.newKeySet();

  public Appends(Ledger ledger, Consumer<String> notices) {
    this.ledger = ledger;
    this.notices = notices;
  }

  /** A source's own kind of CRC does as well, and spares the computing of a third. */
  public static boolean isSecondSum(Algorithm algorithm) {
    return algorithm.combines() && algorithm != Algorithm.CRC32C;
  }

  public void send(Shipment shipment) {
    new GrownFile(this, shipment).start();
  }

  /** Names only the first file of each cause, since there may be millions. */
  void sentWhole(String uri, String cause, String detail) {
    if (told.add(cause)) {
      notices.accept(uri + " and any like it are sent whole, since " + cause + detail);
    }
  }

  /** Spares the next job the reading of this version. */
  void remember(String name, String version, Checksums sums) {
    if (!version.isEmpty()
        && sums.crc32c().algorithm() == Algorithm.CRC32C
        && isSecondSum(sums.wanted().algorithm())) {
      ledger.setSoon(
          Ledger.Fact.SUMS,
          name,
          sums.crc32c().text() + " " + sums.wanted().text() + " " + version);
    }
  }

  @Nullable Checksums recall(String name, Entry copy) {
    String[] fields = String.valueOf(ledger.fact(Ledger.Fact.SUMS, name)).split(" ", 3);
    if (fields.length < 3 || !fields[2].equals(copy.version())) {
      return null;
    }
    Checksum crc32c = Checksum.parse(fields[0]);
    Checksum second = Checksum.parse(fields[1]);
    return crc32c == null || second == null || !isSecondSum(second.algorithm())
        ? null
        : new Checksums(copy.size(), crc32c, second);
  }
}
