package doppel.storm;

import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.utils.Utils;

/**
 * Storm refuses a topology without a spout. doppel's own runs in the head, which must also receive tuples, and so
 * is a bolt.
 */
public final class IdleSpout extends BaseRichSpout {
    private static final long serialVersionUID = 1;
    private static final long REST_MILLISECONDS = 100;

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
        // It needs nothing.
    }

    @Override
    public void nextTuple() {
        Utils.sleep(REST_MILLISECONDS);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        // It emits nothing.
    }
}
