/** A server for each kind of store, and how Barge reaches it. */
@NullMarked
package dev.barge.bench.store;

import org.jspecify.annotations.NullMarked;
