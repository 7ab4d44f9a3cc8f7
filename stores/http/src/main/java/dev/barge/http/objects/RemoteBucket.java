package dev.barge.http.objects;

import dev.barge.http.Route;

/** A bucket's names, and the way to it. */
public interface RemoteBucket {
  /** As {@link dev.barge.store.Store#identity}. */
  String identity();

  String uri(String key);

  Route route();

  void close();
}
