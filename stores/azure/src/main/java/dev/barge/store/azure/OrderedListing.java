package dev.barge.store.azure;

import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Puts a listing in the order of {@link Names#compare} as it streams, with each directory once.
 *
 * <p>Azure lists directory {@code a/} under the name {@code a}, so before {@code a-b} and not after
 * it. A hierarchical account lists all that is in the directory there too. Such entries are held
 * until the server is past their place. A directory that outlasts a page is not held: its early
 * siblings ({@code a-b}, {@code a.b}) are looked for, and listed first on a detour.
 */
final class OrderedListing implements Listing {
  private final Server server;
  private final String prefix;
  private final boolean oneLevel;
  private final Listing pages;
  private final NavigableMap<String, Entry> held = new TreeMap<>(Names::compare);

  /** The directories on the way to the last name whose early siblings were looked for. */
  private final Set<String> cleared = new HashSet<>();

  /** The prefixes that detours cover. None starts with another. */
  private final NavigableSet<String> detoured = new TreeSet<>(Names::compare);

  private final NavigableSet<String> detoursAhead = new TreeSet<>(Names::compare);
  private @Nullable Listing detour;

  // The server's names for the entries that ended the last two pages.
  private String last = "";
  private String lastButOne = "";

  private String released = "";
  private boolean ended;

  /** Listings in the server's own order. */
  interface Server {
    Listing pages(String prefix, boolean oneLevel);

    boolean isHierarchical();
  }

  OrderedListing(Server server, String prefix, boolean oneLevel, Listing pages) {
    this.server = server;
    this.prefix = prefix;
    this.oneLevel = oneLevel;
    this.pages = pages;
  }

  /** No state changes between a request and its reply, so a call that fails can be repeated. */
  @Override
  public @Nullable List<Entry> nextPage() throws StoreException {
    if (detour != null) {
      List<Entry> page = detour.nextPage();
      if (page != null) {
        return page;
      }
      detour = null;
    }
    List<Entry> ready = release(ended ? null : horizon());
    if (!ready.isEmpty() || detour != null) {
      return ready;
    }
    if (ended) {
      return null;
    }
    List<Entry> page = pages.nextPage();
    ended = page == null;
    if (page != null) {
      hold(page);
    }
    return List.of();
  }

  private void hold(List<Entry> page) {
    String end = null;
    for (Entry entry : page) {
      String covering = detoured.floor(entry.path());
      if (covering != null && entry.path().startsWith(covering)) {
        continue;
      }
      // A blob with data may have a directory's name, slash and all.
      held.merge(entry.path(), entry, (first, second) -> second.isFile() ? second : first);
      String name = entry.isDirectory() ? Names.withoutSlash(entry.path()) : entry.path();
      // A page of one level may have its prefixes apart from its blobs.
      end = oneLevel && end != null && Names.compare(end, name) > 0 ? end : name;
    }
    if (end != null) {
      lastButOne = last;
      last = end;
      cleared.removeIf(directory -> !last.startsWith(directory));
    }
  }

  /** A name at or before which the server has nothing more to list. */
  private String horizon() throws StoreException {
    if (oneLevel || !server.isHierarchical()) {
      return last;
    }
    int slash = last.indexOf('/', prefix.length());
    for (; slash >= 0; slash = last.indexOf('/', slash + 1)) {
      String directory = last.substring(0, slash + 1);
      if (!lastButOne.startsWith(directory)) {
        return last.substring(0, slash);
      }
      if (!cleared.contains(directory)) {
        earlySiblings(last.substring(0, slash)).forEach(this::planDetour);
        cleared.add(directory);
      }
    }
    return last;
  }

  /** The name with each character below the slash that follows it in a sibling's name. */
  private Set<String> earlySiblings(String name) throws StoreException {
    Set<String> starts = new HashSet<>();
    Listing siblings = server.pages(name, true);
    for (boolean past = false; !past; ) {
      List<Entry> page = siblings.nextPage();
      if (page == null) {
        break;
      }
      for (Entry entry : page) {
        char next =
            entry.path().length() > name.length() ? entry.path().charAt(name.length()) : '/';
        past |= next > '/';
        if (next < '/') {
          starts.add(name + next);
        }
      }
    }
    return starts;
  }

  private void planDetour(String start) {
    String next = held.ceilingKey(start);
    // A server that has the usual order after all has listed them already.
    if (Names.compare(released, start) < 0 && (next == null || !next.startsWith(start))) {
      detoured.add(start);
      detoursAhead.add(start);
    }
  }

  /** Takes out what is held up to the horizon, or up to a detour, which it then starts. */
  private List<Entry> release(@Nullable String horizon) {
    String turn = detoursAhead.isEmpty() ? null : detoursAhead.first();
    boolean turns = turn != null && (horizon == null || Names.compare(turn, horizon) <= 0);
    String limit = turns ? turn : horizon;
    Map<String, Entry> due = limit == null ? held : held.headMap(limit, true);
    List<Entry> ready = new ArrayList<>(due.size());
    for (Entry entry : due.values()) {
      // The server may give a prefix again on the next page.
      if (!entry.path().equals(released)) {
        ready.add(entry);
        released = entry.path();
      }
    }
    due.clear();
    if (turn != null && turns) {
      detoursAhead.remove(turn);
      detour = new OrderedListing(server, turn, false, server.pages(turn, false));
    }
    return ready;
  }
}
