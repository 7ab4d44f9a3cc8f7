package dev.barge.core.browse;

import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Glob;
import dev.barge.core.names.Selection;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Tuning;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Diagnostics;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Probe;
import dev.barge.store.Probes;
import dev.barge.store.ReadOnlyStore;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the steps that a job would take with a location, one by one, until one fails. */
public final class Doctor {
  /** How far to search for a file to read. */
  private static final int MAX_ENTRIES = 1000;

  private static final int READ_BYTES = 4096;

  private final Location location;
  private final TaskGroup tasks;
  private final Stores stores;
  private final Consumer<Finding> findings;
  private int settingsShown;
  private String step = "settings";

  /**
   * What one step showed.
   *
   * @param failure null if the step passed
   */
  public record Finding(String step, String text, @Nullable StoreException failure) {}

  private Doctor(Location location, TaskGroup tasks, Stores stores, Consumer<Finding> findings) {
    this.location = location;
    this.tasks = tasks;
    this.stores = stores;
    this.findings = findings;
  }

  /** Returns whether every step passed. Only with {@code write} is a file written, and removed. */
  public static boolean examine(
      Location location,
      boolean write,
      Settings settings,
      Tuning tuning,
      Consumer<Finding> findings) {
    try (TaskGroup tasks = new TaskGroup(tuning);
        Stores stores = new Stores(settings, tasks)) {
      Doctor doctor = new Doctor(location, tasks, stores, findings);
      try {
        doctor.takeSteps(write);
        return true;
      } catch (StoreException e) {
        doctor.report(e.getMessage(), e);
        return false;
      }
    }
  }

  private void takeSteps(boolean write) throws StoreException {
    Store store = stores.open(location);
    Probes probes = Diagnostics.probes(store);
    run(probes.first());
    step = "access";
    Stores.Lookup place = stores.lookUp(location);
    Entry entry = place.entry();
    if (entry == null && !write) {
      throw StoreException.notFound(
          location.toString(),
          "the store answers, but nothing has this name. " + adviceOnMissing(store));
    }
    if (entry != null && entry.problem() != null) {
      throw StoreException.invalid(location.toString(), entry.problem());
    }
    report(
        entry == null
            ? "nothing has this name yet"
            : entry.isFile() ? "it is a file" : "it is a directory",
        null);
    run(probes.later().get());
    Entry file = entry == null || entry.isFile() ? entry : firstFile(store, entry);
    if (file != null) {
      run(probes.ofFile().apply(file));
      step = "read";
      read(store, file);
      report("read the start of " + store.uri(file.path()), null);
    }
    if (write) {
      step = "write";
      write(
          store,
          entry != null && entry.isFile()
              ? Names.parent(place.path())
              : Names.asDirectory(place.path()));
    }
  }

  private String adviceOnMissing(Store store) {
    if (Glob.firstSpecial(location.path(), 0) >= 0) {
      return "Doctor expands no glob; name the directory that it starts in.";
    }
    return store instanceof ReadOnlyStore
        ? "Check the path."
        : "Check the path, or for a new target add --write.";
  }

  private void run(List<Probe> probes) throws StoreException {
    for (Probe probe : probes) {
      step = probe.step();
      report(
          tasks.retrier().callBriefly(location.toString(), attempt -> probe.check().run()), null);
    }
  }

  /** One that has bytes, since reading an empty one asks nothing of a DataNode. */
  private @Nullable Entry firstFile(Store store, Entry directory) throws StoreException {
    step = "list";
    if (!store.traits().has(Flag.CAN_LIST)) {
      report("this store cannot be listed; name a file to try reading", null);
      return null;
    }
    try (Cursor cursor =
        new Lister(tasks).openUnchecked(new Tree(store, directory, "", Selection.ALL))) {
      Item item = cursor.next();
      for (int seen = 0; item != null && seen < MAX_ENTRIES; seen++, item = cursor.next()) {
        if (item.isUnlisted()) {
          throw item.failure();
        }
        if (item.entry().isFile() && item.entry().size() > 0) {
          report("it can be listed", null);
          return item.entry();
        }
      }
    }
    report("it can be listed, but no file with data came up, so reading was not tried", null);
    return null;
  }

  private void read(Store store, Entry file) throws StoreException {
    byte[] buffer = new byte[(int) Math.min(file.size(), READ_BYTES)];
    Retrier.Operation<Integer> read =
        attempt -> {
          try (Download download = store.read(file, new ByteRange(0, buffer.length))) {
            return buffer.length == 0 ? 0 : download.read(buffer, 0, buffer.length);
          }
        };
    tasks.retrier().callBriefly(store.uri(file.path()), read);
  }

  private void write(Store store, String wanted) throws StoreException {
    String directory = tasks.nearestDirectory(store, wanted);
    String owner = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    Payload content =
        Payload.of("A test by barge doctor. It can be deleted.\n".getBytes(StandardCharsets.UTF_8));
    String path = Names.workFile(directory, owner, 0);
    NewFile file = new NewFile(path, content.length(), Attributes.of(null), owner, false);
    String uri = store.uri(path);
    tasks.retrier().callBriefly(uri, attempt -> store.write(file, content));
    report("wrote a hidden file in " + store.uri(directory), null);
    step = "delete";
    try {
      tasks.retrier().cleanUp(uri, attempt -> store.delete(path));
    } catch (StoreException e) {
      throw e.adding("The test file stays. Only mirror and mv need the right to delete.");
    }
    report("removed it", null);
  }

  /** Some settings are looked up only by the step that needs them. */
  private void report(String text, @Nullable StoreException failure) {
    List<String> used = stores.settings().used().lines();
    for (; settingsShown < used.size(); settingsShown++) {
      findings.accept(new Finding("setting", used.get(settingsShown), null));
    }
    findings.accept(new Finding(step, text, failure));
  }
}
