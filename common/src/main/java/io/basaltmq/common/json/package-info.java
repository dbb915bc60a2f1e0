/** Records to and from JSON, for requests, stored settings and output alike. */
@NullMarked
package io.basaltmq.common.json;

import org.jspecify.annotations.NullMarked;
