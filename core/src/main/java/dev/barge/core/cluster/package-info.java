/** The options of a cluster, and the interface of its engines. */
@NullMarked
package dev.barge.core.cluster;

import org.jspecify.annotations.NullMarked;
