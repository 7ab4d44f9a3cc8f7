/** The client's side of the MapReduce and Spark engines. It uses neither framework's classes. */
@NullMarked
package dev.barge.engine;

import org.jspecify.annotations.NullMarked;
