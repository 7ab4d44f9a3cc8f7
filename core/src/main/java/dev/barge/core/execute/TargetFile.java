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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A name in the target while a file is written to it: what it has, and what the new file is to be
 * like.
 */
public final class TargetFile {
  private final Destination destination;
  private final CopyRules rules;
  private final Item source;
  private final @Nullable Entry listed;
  private final @Nullable Access gate;
  private final @Nullable FileAttributes preserved;
  private final FileMeter meter;
  private final Consumer<Entry> onUnverified;

  /** What the name has, as far as this job may replace it. */
  private volatile @Nullable Entry current;

  TargetFile(
      Destination destination,
      CopyRules rules,
      Item source,
      @Nullable Entry listed,
      Directory parent,
      @Nullable FileAttributes preserved,
      FileMeter meter,
      Consumer<Entry> onUnverified) {
    this.destination = destination;
    this.rules = rules;
    this.source = source;
    this.listed = listed;
    this.current = listed;
    this.gate = parent.gate();
    this.preserved = preserved;
    this.meter = meter;
    this.onUnverified = onUnverified;
  }

  public Destination destination() {
    return destination;
  }

  public Item source() {
    return source;
  }

  public String path() {
    return rules.directory() + source.name();
  }

  /** What the walk found under the name. */
  public @Nullable Entry listed() {
    return listed;
  }

  @Nullable Entry current() {
    return current;
  }

  void nowHas(@Nullable Entry file) {
    current = file;
  }

  /** The name now has a file of this job's, which is not verified. */
  public void wroteUnverified(Entry file) {
    current = file;
    onUnverified.accept(file);
  }

  /** Null unless the job preserves attributes. */
  public @Nullable FileAttributes preserved() {
    return preserved;
  }

  public FileMeter meter() {
    return meter;
  }

  public AttributePolicy attributePolicy() {
    Entry replaced = current;
    return new AttributePolicy(
        gate, replaced == null ? null : replaced.access(), preserved, rules.contentType(), null);
  }

  public WriteSpec spec(AttributePolicy attributes) {
    return destination.spec(path(), attributes, rules.replacing(current));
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
