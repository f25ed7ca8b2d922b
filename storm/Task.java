package doppel.storm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/**
 * One of doppel's tasks, as a bolt. It runs {@code doppel worker}, and passes that process's packets to and from
 * the other tasks as tuples, without looking into them. Order, flow and recovery are the process's business.
 */
public final class Task extends BaseRichBolt {
    private static final long serialVersionUID = 1;

    private final String program;
    private final String[] components;
    private final String job;

    private transient TopologyContext context;
    private transient OutputCollector collector;
    private transient Map<String, Double> metrics;
    private transient Link link;
    private transient Keeper keeper;

    /** {@code components} has every task's name, by doppel's number for it. Only the head gets a job. */
    Task(String program, String[] components, String job) {
        this.program = program;
        this.components = components.clone();
        this.job = job;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext topologyContext, OutputCollector output) {
        context = topologyContext;
        collector = output;
        metrics = new ConcurrentHashMap<>();
        try {
            link = new Link();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        boolean isHead = !job.isEmpty();
        List<String> command = new ArrayList<>(List.of(program, "worker", "--link", link.path().toString()));
        if (isHead) {
            command.add("--head");
        }
        keeper = new Keeper(context.getThisComponentId(), command, job);
        startThread("link", () -> link.receiveAll(this::pass));
        startThread("keeper", () -> keeper.keep(this::report, () -> isHead && removeTopology(conf)));
    }

    /** If the thread fails, the whole worker ends, and Storm starts it again. */
    private void startThread(String role, Runnable work) {
        Thread thread = new Thread(work, context.getThisComponentId() + "-" + role);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler(Utils.createWorkerUncaughtExceptionHandler());
        thread.start();
    }

    private void pass(int task, byte[] packet) {
        if (task != Link.ADAPTER) {
            collector.emitDirect(context.getComponentTasks(components[task]).get(0), new Values(packet));
            return;
        }
        new String(packet, StandardCharsets.UTF_8).lines().map(line -> line.split(" ")).forEach(words -> {
            if (metrics.put(words[0], Double.valueOf(words[1])) == null) {
                context.registerGauge("doppel_" + words[0], () -> metrics.get(words[0]));
            }
        });
    }

    @Override
    public void execute(Tuple tuple) {
        link.send(List.of(components).indexOf(tuple.getSourceComponent()), tuple.getBinary(0));
    }

    private void report(String failure) {
        collector.reportError(new Failure(failure));
    }

    /** The head has ended well, which it does only after {@code doppel kill}. */
    private boolean removeTopology(Map<String, Object> conf) {
        try (NimbusClient nimbus = NimbusClient.Builder.withConf(conf).build()) {
            Submit.remove(nimbus, (String) conf.get(Config.TOPOLOGY_NAME));
        } catch (TException | RuntimeException refused) {
            report("the topology has drained, but cannot remove itself; run `storm kill`: " + refused);
        }
        return true;
    }

    @Override
    public void cleanup() {
        keeper.stop();
        try {
            link.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declare(true, new Fields("packet"));
    }

    /** Shows in Storm's UI as the process's own words, with no stack trace. */
    private static final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        Failure(String message) {
            super(message, null, false, false);
        }

        @Override
        public String toString() {
            return getMessage();
        }
    }
}
