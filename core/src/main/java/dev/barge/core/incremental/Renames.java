package dev.barge.core.incremental;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.execute.ForwardingClient;
import dev.barge.core.execute.Shipment;
import dev.barge.core.list.Item;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Coverage;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.state.EarlierNames;
import dev.barge.core.state.IndexRow;
import dev.barge.core.transfer.Existing;
import dev.barge.core.write.FileWrite;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.Names;
import dev.barge.store.Receipt;
import dev.barge.store.Renaming;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a renamed file's copy out of the one under its old name. The source's versions must name
 * the file itself. Each file is judged alone, by versions, so the order of renames does not matter:
 * where the old copy has been edited or already replaced, the bytes are sent.
 *
 * @param directory the target's
 * @param mirror null unless the job may take files away from their old names
 */
public record Renames(EarlierNames earlier, String directory, @Nullable Mirror mirror) {
  /** What tells which of the target's files are going to be deleted anyway. */
  public record Mirror(
      Tree source, Coverage coverage, Permit permit, Consumer<String> beforeChangeIn) {}

  /** Says whether the job would be allowed to delete a file that is surplus. */
  public interface Permit {
    boolean allows(Item file) throws StoreException;
  }

  /** A target file that is still the verified copy of the source's version. */
  private record Proven(Item item, IndexRow known) {}

  /** Whether this is the deletion of a name that a rename has already taken away and reported. */
  public boolean hasReported(Outcome outcome) {
    return outcome.action() == Action.DELETED && earlier.isTaken(outcome.name());
  }

  public void follow(Shipment shipment, Runnable otherwise) {
    Runnable next = otherwise;
    try {
      Proven old = isPossible(shipment) ? find(shipment) : null;
      if (old != null && !shipment.target().traits().realDirectories()) {
        next = byServer(shipment, old, otherwise)::send;
      } else if (old != null && mirror != null) {
        Receipt receipt = rename(shipment, old, mirror);
        next = receipt == null ? otherwise : () -> done(shipment, receipt);
      }
    } catch (StoreException | RuntimeException e) {
      shipment.orElse(reason -> otherwise.run()).accept(e);
      return;
    }
    next.run();
  }

  private boolean isPossible(Shipment shipment) {
    Store target = shipment.target();
    return shipment.transfers().policy().existing() != Existing.OVERWRITE
        && (target.traits().realDirectories()
            ? mirror != null && shipment.step().existing() == null
            : ServerSideCopy.canCopy(target, target) && shipment.source().entry().size() > 0);
  }

  private @Nullable Proven find(Shipment shipment) throws StoreException {
    Item source = shipment.source();
    for (EarlierNames.Copy copy : earlier.of(source.entry().version())) {
      Entry now =
          copy.name().equals(source.name())
              ? null
              : shipment.tasks().statFileIfPossible(shipment.target(), directory + copy.name());
      if (now != null
          && now.size() == source.entry().size()
          && copy.known().isOfTarget(now)
          && !shipment.transfers().notes().differs(now)) {
        return new Proven(new Item(copy.name(), now, shipment.target(), true), copy.known());
      }
    }
    return null;
  }

  /** The server reads only the version that was proven, and the copy gets metadata of its own. */
  private static FileWrite byServer(Shipment shipment, Proven old, Runnable otherwise)
      throws StoreException {
    AttributePolicy attributePolicy = AttributePolicy.exactly(shipment.attributes());
    Checksum expected = old.known().checksum();
    return new FileWrite(
        shipment.destination(),
        old.item(),
        shipment.step().path(),
        new ForwardingClient(shipment.client()) {
          @Override
          public AttributePolicy attributePolicy() {
            return attributePolicy;
          }

          @Override
          public void done(Receipt receipt) {
            Checksum found = receipt.checksum();
            if (expected == null) {
              shipment.client().done(receipt);
            } else if (found != null
                && found.algorithm() == expected.algorithm()
                && !found.equals(expected)) {
              wroteUnverified(
                  Entry.file(
                      shipment.step().path(),
                      old.item().entry().size(),
                      0,
                      receipt.version(),
                      null));
              otherwise.run();
            } else {
              shipment
                  .client()
                  .done(new Receipt(receipt.verification(), receipt.version(), expected));
            }
          }

          @Override
          public void failed(StoreException reason) {
            shipment.orElse(refusal -> otherwise.run()).accept(reason);
          }
        });
  }

  /** Null if the bytes must be sent after all. */
  private @Nullable Receipt rename(Shipment shipment, Proven old, Mirror mirror)
      throws StoreException {
    Store target = shipment.target();
    Entry before = old.item().entry();
    // Where case is ignored, the old name would still answer afterwards, and be deleted.
    if (Names.folded(old.item().name()).equals(Names.folded(shipment.source().name()))
        || !isSurplus(shipment, old.item(), mirror)
        || !hasRightAttributes(shipment, before)
        || !mirror.permit().allows(old.item())) {
      return null;
    }
    String path = shipment.step().path();
    mirror.beforeChangeIn().accept(Names.parent(before.path()));
    if (!shipment
        .tasks()
        .retrier()
        .call(target.uri(path), attempt -> Renaming.rename(target, before.path(), path))) {
      return null;
    }
    // The listing may or may not have seen the old name, so it is always reported from here.
    earlier.take(old.item().name());
    shipment.destination().progress().foundOnlyInTarget();
    shipment
        .transfers()
        .outcomes()
        .accept(Outcome.of(Action.DELETED, old.item().name(), "", old.item().uri(), before.size()));
    // A rename gives a new version in some file systems. An edit just before it shows in the time.
    Entry after = shipment.tasks().statFile(target, path);
    if (after != null && FileIds.isSameFile(target, before.version(), after)) {
      shipment.client().wroteUnverified(after);
    }
    return after != null
            && !after.isOpen()
            && after.size() == before.size()
            && after.modifiedMillis() == before.modifiedMillis()
        ? new Receipt(Verification.LEDGER, after.version(), old.known().checksum())
        : null;
  }

  /** While the source has the old name too, another worker may be putting a new file there. */
  private static boolean isSurplus(Shipment shipment, Item old, Mirror mirror)
      throws StoreException {
    Tree source = mirror.source();
    return mirror.coverage().filter().inTarget().selects(old.name())
        && mirror.coverage().coversInTarget(old)
        && shipment.tasks().statIfPossible(source.store(), source.root().path() + old.name())
            == null;
  }

  private static boolean hasRightAttributes(Shipment shipment, Entry copy) throws StoreException {
    Attributes wanted = shipment.attributes();
    FileAttributes preserving = shipment.preserving();
    return shipment.isClosedEnough(copy, wanted)
        && (preserving == null || preserving.changes(copy).isEmpty());
  }

  private static void done(Shipment shipment, Receipt receipt) {
    shipment.destination().progress().resumed(shipment.source().entry().size());
    shipment.client().done(receipt);
  }
}
