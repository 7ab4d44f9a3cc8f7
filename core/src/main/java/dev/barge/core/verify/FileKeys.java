package dev.barge.core.verify;

import dev.barge.core.list.Item;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.AttributeText;
import dev.barge.store.Attributes;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Equal ciphertext is equal data only under equal keys, which are the raw extended attributes. */
final class FileKeys {
  private FileKeys() {}

  static boolean differ(TaskGroup tasks, Item source, Item copy) throws StoreException {
    return source.store().traits().has(Flag.CIPHERTEXT)
        && !of(tasks, source).equals(of(tasks, copy));
  }

  private static String of(TaskGroup tasks, Item file) throws StoreException {
    Attributes found =
        tasks.call(
            file.uri(),
            attempt ->
                AttributeAccess.attributes(file.store(), file.entry(), Set.of(Attribute.XATTR)));
    Map<String, byte[]> xattrs =
        new HashMap<>(AttributeText.xattrs(found.preserved().required(Attribute.XATTR)));
    xattrs.keySet().removeIf(name -> !name.startsWith("raw."));
    return AttributeText.ofXattrs(xattrs);
  }
}
