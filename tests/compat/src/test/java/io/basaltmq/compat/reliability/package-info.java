/** What only shows with time: a soak, many stops in a row, and stores that older versions wrote. */
package io.basaltmq.compat.reliability;
