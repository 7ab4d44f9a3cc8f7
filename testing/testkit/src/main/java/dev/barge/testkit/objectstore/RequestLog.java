package dev.barge.testkit.objectstore;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** Every request in order of arrival, refused ones included. */
public final class RequestLog {
  private final List<S3Request> requests = new ArrayList<>();
  private int inFlight;
  private int peakInFlight;

  RequestLog() {}

  public synchronized List<S3Request> all() {
    return List.copyOf(requests);
  }

  public List<S3Request> of(Operation... operations) {
    List<Operation> wanted = List.of(operations);
    return all().stream().filter(request -> wanted.contains(request.operation())).toList();
  }

  public synchronized int count() {
    return requests.size();
  }

  public int count(Operation first, Operation... others) {
    return of(EnumSet.of(first, others).toArray(Operation[]::new)).size();
  }

  /** The most requests that were being served at one moment. */
  public synchronized int peakInFlight() {
    return peakInFlight;
  }

  /** Forgets the requests and the peak. */
  public synchronized void clear() {
    requests.clear();
    peakInFlight = inFlight;
  }

  synchronized void begin(S3Request request) {
    requests.add(request);
    inFlight++;
    peakInFlight = Math.max(peakInFlight, inFlight);
  }

  synchronized void end() {
    inFlight--;
  }
}
