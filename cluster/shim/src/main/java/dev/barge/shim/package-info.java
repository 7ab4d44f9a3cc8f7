/**
 * Runs on a cluster's own Java and class path, so it uses only Java 8 and the framework's oldest
 * API. Nothing here knows what a job does.
 */
package dev.barge.shim;
