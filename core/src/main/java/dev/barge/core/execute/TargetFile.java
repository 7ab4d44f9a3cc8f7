package dev.barge.core.execute;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.list.Item;
import dev.barge.core.plan.CopyRules;
import dev.barge.core.runtime.Promise;
import dev.barge.core.write.Content;
import dev.barge.core.write.CopiedContent;
import dev.barge.core.write.Destination;
import dev.barge.core.write.FileMeter;
import dev.barge.core.write.FileWrite;
import dev.barge.core.write.PrefixReuse;
import dev.barge.core.write.WriteSpec;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A name in the target while a file is written to it: what it has, and what the new file is to be
 * like.
 *
 * @param listed what the walk found under the name
 * @param preserved null unless the job preserves attributes
 * @param replaced what the name has by now, as far as this job may replace it
 */
public record TargetFile(
    Destination destination,
    CopyRules rules,
    Item source,
    @Nullable Entry listed,
    @Nullable Access parentAccess,
    @Nullable FileAttributes preserved,
    FileMeter meter,
    Consumer<Entry> onUnverified,
    AtomicReference<@Nullable Entry> replaced) {

  public String path() {
    return rules.directory() + source.name();
  }

  @Nullable Entry current() {
    return replaced.get();
  }

  void nowHas(@Nullable Entry file) {
    replaced.set(file);
  }

  /** The name now has a file of this job's, which is not verified. */
  public void wroteUnverified(Entry file) {
    replaced.set(file);
    onUnverified.accept(file);
  }

  public AttributePolicy attributePolicy() {
    Entry old = current();
    return new AttributePolicy(
        parentAccess, old == null ? null : old.access(), preserved, rules.contentType(), null);
  }

  public WriteSpec spec(AttributePolicy attributes) {
    return destination.spec(path(), attributes, rules.replacing(current()));
  }

  public Content content(Item from, PrefixReuse reuse) {
    return new CopiedContent(destination, from, meter, reuse);
  }

  /** Sends all of the source's bytes. */
  Promise<Receipt> copySource() {
    return write(content(source, PrefixReuse.NONE), attributePolicy()).run();
  }

  /** A write over what the name has now. */
  public FileWrite write(Content content, AttributePolicy attributes) {
    return new FileWrite(
        destination, spec(attributes), content, rules.readsEarlierCopies(), this::wroteUnverified);
  }

  /** What a new copy would be given. Fails if the source is still being written. */
  public Attributes newAttributes() throws StoreException {
    return attributePolicy()
        .of(
            source,
            destination.tasks().details(source.store(), source.entry()).attributes(),
            destination.store(),
            path());
  }

  /** Whether a file in the target's file system lets in nobody whom a new copy would keep out. */
  public boolean isClosedEnough(Entry file, Attributes wanted) throws StoreException {
    if (preserved != null
        && wanted.preserved().has(Attribute.MODE)
        && Set.of(Attribute.TIMES).containsAll(preserved.changes(file))) {
      return true;
    }
    Access has = file.access();
    return has == null || has.equals(Access.both(has, wanted.access()));
  }
}
