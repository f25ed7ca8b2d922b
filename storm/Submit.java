package doppel.storm;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.policy.WaitStrategyPark;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.NimbusLeaderNotFoundException;
import org.apache.storm.utils.Utils;

/**
 * The Java half of {@code doppel submit}: see runtime/storm/submit.c. Its arguments are the topology's name, the
 * program, and Storm's settings as KEY=VALUE. Its input is a line of tasks and a line with the job.
 */
public final class Submit {
    private static final long LOOK_MILLISECONDS = 500;
    private static final int PARK_MICROSECONDS = 5000;

    private Submit() {
    }

    /** Prints "submitted" once it has, and a last line that says why if it fails. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        String name = arguments[0].replace('.', '_'); // Storm allows no dot in a name
        System.setProperty("storm.options", Arrays.stream(arguments).skip(2)
                .map(set -> URLEncoder.encode(set, StandardCharsets.UTF_8)).collect(Collectors.joining(",")));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        StormTopology topology = build(arguments[1], input.readLine().split(" "), input.readLine());
        Optional<String> failure;
        try (NimbusClient nimbus = NimbusClient.Builder.withConf(Utils.readStormConfig()).build()) {
            failure = submit(nimbus, name, topology, input);
        } catch (NimbusLeaderNotFoundException absent) {
            failure = Optional.of("no Nimbus answers at " + Utils.readStormConfig().get(Config.NIMBUS_SEEDS)
                    + "; start it, or set nimbus.seeds in conf/storm.yaml or with --storm-set");
        } catch (TException | RuntimeException refused) {
            failure = Optional.of("Storm refuses the topology: " + refused);
        }
        failure.ifPresent(System.out::println);
        System.exit(failure.isPresent() ? 1 : 0);
    }

    /** Each task is "COMPONENT:PEER,PEER", where a peer is another's place in the list. The first is the head. */
    private static StormTopology build(String program, String[] tasks, String job) {
        String[] components = Arrays.stream(tasks).map(task -> task.split(":")[0]).toArray(String[]::new);
        TopologyBuilder builder = new TopologyBuilder();
        builder.setSpout("idle", new IdleSpout(), 1);
        for (int i = 0; i < tasks.length; i++) {
            BoltDeclarer bolt = builder.setBolt(components[i], new Task(program, components, i == 0 ? job : ""), 1);
            for (String peer : tasks[i].split(":")[1].split(",")) {
                bolt.directGrouping(components[Integer.parseInt(peer)]);
            }
        }
        return builder.createTopology();
    }

    /** --storm-set overrides these. */
    private static Map<String, Object> settings() {
        Map<String, Object> conf = new HashMap<>();
        conf.put(Config.TOPOLOGY_ACKER_EXECUTORS, 0); // doppel notices a lost tuple by itself
        // Tuples are few and large, so they go at once, and a task that has none leaves the processor to the rest.
        conf.put(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, 1);
        conf.put(Config.TOPOLOGY_TRANSFER_BATCH_SIZE, 1);
        conf.put(Config.TOPOLOGY_BOLT_WAIT_STRATEGY, WaitStrategyPark.class.getName());
        conf.put(Config.TOPOLOGY_BOLT_WAIT_PARK_MICROSEC, PARK_MICROSECONDS);
        return conf;
    }

    private static Optional<String> submit(NimbusClient nimbus, String name, StormTopology topology, Reader input)
            throws TException, InterruptedException {
        if (!nimbus.getClient().isTopologyNameAllowed(name)) {
            return Optional.of("Storm has a topology \"" + name + "\" already; remove it with `storm kill`, or "
                    + "choose another --name");
        }
        StormSubmitter.submitTopology(name, settings(), topology);
        System.out.println("submitted");
        Thread waiter = new Thread(() -> awaitEnd(input));
        waiter.start();
        for (; waiter.isAlive(); waiter.join(LOOK_MILLISECONDS)) {
            Optional<String> failure = firstError(nimbus, name);
            if (failure.isPresent()) {
                remove(nimbus, name);
                return failure;
            }
        }
        return Optional.empty();
    }

    private static void awaitEnd(Reader input) {
        try {
            input.transferTo(Writer.nullWriter());
        } catch (IOException ended) {
            Thread.currentThread().interrupt();
        }
    }

    private static Optional<String> firstError(NimbusClient nimbus, String name) throws TException {
        return nimbus.getClient().getTopologyInfoByName(name).get_errors().values().stream().flatMap(List::stream)
                .findFirst().map(error -> name + " failed on " + error.get_host() + ", and has been removed: "
                        + error.get_error());
    }

    static void remove(NimbusClient nimbus, String name) throws TException {
        KillOptions atOnce = new KillOptions();
        atOnce.set_wait_secs(0);
        nimbus.getClient().killTopologyWithOpts(name, atOnce);
    }
}
