package dev.barge.core.incremental;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.execute.Sender;
import dev.barge.core.execute.TargetFile;
import dev.barge.core.list.Item;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Coverage;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.EarlierNames;
import dev.barge.core.state.FileIndex;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.write.PrefixReuse;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.Names;
import dev.barge.store.Receipt;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import dev.barge.store.Verification;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a renamed file's copy out of the one under its old name. The source's versions must name
 * the file itself. Each file is judged alone, by versions, so the order of renames does not matter:
 * where the old copy has been edited or already replaced, the bytes are sent.
 *
 * @param directory the target's
 * @param mirror null unless the job may take files away from their old names
 * @param otherwise sends the bytes
 * @param namesDiffer whether the target has turned out to have files that no one source names
 */
public record Renames(
    EarlierNames earlier,
    String directory,
    TargetNotes notes,
    @Nullable Mirror mirror,
    Sender otherwise,
    BooleanSupplier namesDiffer)
    implements Sender {
  /**
   * What tells which of the target's files are going to be deleted anyway, and hears that one is
   * gone.
   */
  public record Mirror(
      Tree source,
      Coverage coverage,
      StoreFunction<Item, Boolean> mayDelete,
      Consumer<String> beforeChangeIn,
      Consumer<Outcome> outcomes) {}

  /** A target file that is still the verified copy of the source's version. */
  private record Proven(Item item, @Nullable Checksum checksum) {}

  @Override
  public boolean hasReported(Outcome outcome) {
    return outcome.action() == Action.DELETED && earlier.isTaken(outcome.name());
  }

  @Override
  public Promise<Receipt> send(TargetFile file) {
    return Promise.start(() -> reuse(file))
        .then(
            receipt -> receipt.isPresent() ? Promise.of(receipt.get()) : otherwise.send(file),
            file.source().uri(),
            reason -> reason.isCancelled() ? Promise.failed(reason) : otherwise.send(file));
  }

  /** Empty if the bytes must be sent after all. */
  private Promise<Optional<Receipt>> reuse(TargetFile file) throws StoreException {
    if (namesDiffer.getAsBoolean()) {
      return Promise.of(Optional.empty());
    }
    Store target = file.destination().store();
    if (target.traits().realDirectories()) {
      Proven old = mirror != null && file.listed() == null ? find(file) : null;
      return Promise.of(
          Optional.ofNullable(old == null || mirror == null ? null : rename(file, old, mirror)));
    }
    Proven old =
        ServerSideCopy.canCopy(target, target) && file.source().entry().size() > 0
            ? find(file)
            : null;
    return old == null ? Promise.of(Optional.empty()) : copyByServer(file, old);
  }

  private @Nullable Proven find(TargetFile file) throws StoreException {
    Item source = file.source();
    Store target = file.destination().store();
    for (FileIndex.Named copy : earlier.of(source.entry().version())) {
      Entry now =
          copy.name().equals(source.name())
              ? null
              : file.destination().tasks().statFileIfPossible(target, directory + copy.name());
      if (now != null
          && now.size() == source.entry().size()
          && copy.row().isOfTarget(now)
          && !notes.differs(now)) {
        return new Proven(new Item(copy.name(), now, target), copy.row().checksum());
      }
    }
    return null;
  }

  /** The server reads only the version that was proven, and the copy gets metadata of its own. */
  private static Promise<Optional<Receipt>> copyByServer(TargetFile file, Proven old)
      throws StoreException {
    Checksum expected = old.checksum();
    return file.write(
            file.content(old.item(), PrefixReuse.NONE),
            AttributePolicy.exactly(file.newAttributes()))
        .run()
        .map(
            receipt -> {
              Checksum found = receipt.checksum();
              if (expected != null
                  && found != null
                  && found.algorithm() == expected.algorithm()
                  && !found.equals(expected)) {
                file.wroteUnverified(receipt.file(file.path(), old.item().entry().size()));
                return Optional.empty();
              }
              return Optional.of(
                  new Receipt(
                      receipt.verification(),
                      receipt.version(),
                      expected != null ? expected : found));
            });
  }

  private @Nullable Receipt rename(TargetFile file, Proven old, Mirror mirror)
      throws StoreException {
    Store target = file.destination().store();
    TaskGroup tasks = file.destination().tasks();
    Entry before = old.item().entry();
    // Where case is ignored, the old name would still answer afterwards, and be deleted.
    if (Names.folded(old.item().name()).equals(Names.folded(file.source().name()))
        || !isSurplus(tasks, old.item(), mirror)
        || !hasRightAttributes(file, before)
        || !mirror.mayDelete().apply(old.item())) {
      return null;
    }
    String path = file.path();
    mirror.beforeChangeIn().accept(Names.parent(before.path()));
    if (!tasks.rename(target, before.path(), path)) {
      return null;
    }
    // The listing may or may not have seen the old name, so it is always reported from here.
    earlier.take(old.item().name());
    Progress progress = file.destination().progress();
    progress.foundOnlyInTarget();
    mirror
        .outcomes()
        .accept(Outcome.of(Action.DELETED, old.item().name(), "", old.item().uri(), before.size()));
    // A rename gives a new version in some file systems. An edit just before it shows in the time.
    Entry after = tasks.statFile(target, path);
    if (after != null && FileIds.isSameFile(target, before.version(), after)) {
      file.wroteUnverified(after);
    }
    if (after == null
        || after.isOpen()
        || after.size() != before.size()
        || after.modifiedMillis() != before.modifiedMillis()) {
      return null;
    }
    progress.resumed(after.size());
    return new Receipt(Verification.LEDGER, after.version(), old.checksum());
  }

  /** While the source has the old name too, another worker may be putting a new file there. */
  private static boolean isSurplus(TaskGroup tasks, Item old, Mirror mirror) throws StoreException {
    Tree source = mirror.source();
    return mirror.coverage().filter().inTarget().selects(old.name())
        && mirror.coverage().coversInTarget(old)
        && tasks.statIfPossible(source.store(), source.root().path() + old.name()) == null;
  }

  private static boolean hasRightAttributes(TargetFile file, Entry copy) throws StoreException {
    FileAttributes preserved = file.preserved();
    return file.isClosedEnough(copy, file.newAttributes())
        && (preserved == null || preserved.changes(copy).isEmpty());
  }
}
