package dev.barge.core.pass;

import dev.barge.core.list.Item;
import dev.barge.core.list.Stores;
import dev.barge.core.read.InputFiles;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Copies one file to a stream. */
public final class PipePass {
  private static final String TARGET = "standard output";

  private PipePass() {}

  public static @Nullable StoreException run(PassContext context, OutputStream out)
      throws StoreException {
    Stores.Source source = context.sourceStores.find(context.job.sources().get(0));
    Entry entry = source.root();
    if (!entry.isFile()) {
      throw StoreException.invalid(
          source.location().toString(),
          "is a directory or a glob, and only one file can go to standard output.");
    }
    Item file = new Item(Names.last(entry.path()), entry, source.store());
    RawCopies.refuseCiphertext(file.store(), file.uri(), TARGET);
    context.start(file.uri() + " to " + TARGET, context.openStateDirectory(), null);
    context.progress.foundFile(entry.size());
    context.progress.sourceListed();
    try {
      InputFiles.read(
          context.tasks, file, /* whole= */ true, in -> in.transferTo(counting(out, context)));
      context.record(Outcome.of(Action.COPIED, file.name(), file.uri(), TARGET, entry.size()));
    } catch (StoreException e) {
      context.record(Outcome.failure(file.name(), file.uri(), TARGET, entry.size(), e));
    }
    return context.end(null);
  }

  private static OutputStream counting(OutputStream out, PassContext context) {
    return new FilterOutputStream(out) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws StoreException {
        try {
          out.write(bytes, offset, length);
          out.flush();
        } catch (IOException e) {
          throw StoreException.failed(TARGET, StoreException.summary(e) + ".", e);
        }
        context.progress.sent(length);
        context.progress.done(length);
      }
    };
  }
}
