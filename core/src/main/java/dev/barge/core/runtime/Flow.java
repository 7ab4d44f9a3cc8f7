package dev.barge.core.runtime;

/** What a job's limits apply to. */
public enum Flow {
  /** The bytes of transfers as they start. */
  STARTS,
  READS,
  WRITES,
  SOURCE_REQUESTS,
  TARGET_REQUESTS
}
