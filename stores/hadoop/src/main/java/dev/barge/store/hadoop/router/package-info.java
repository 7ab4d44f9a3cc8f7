/** What a router of a federation needs beyond the calls to a NameNode. */
@NullMarked
package dev.barge.store.hadoop.router;

import org.jspecify.annotations.NullMarked;
