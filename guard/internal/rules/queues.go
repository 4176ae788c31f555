package rules

import "github.com/interlock-dev/interlock/guard/internal/target"

var queueRules = []Rule{{
	ID:       "queues.delete",
	Reason:   "This deletes or purges a topic, queue or stream, with the messages that nobody has handled yet.",
	SaferWay: "Describe it to show the user what it holds, and let them remove it.",
	Forms: `
		kafka-topics --delete
		kafka-delete-records --offset-json-file
		kafka-storage format
		kafka-configs --alter --add-config=*retention.ms=0|--add-config=*retention.ms=1
		kafka-configs --alter --add-config=*retention.ms=1000
		kafka-acls --remove
		rpk topic delete|trim|trim-prefix
		kaf topic delete
		kcl topic delete
		kafkactl delete topic|records
		confluent ... topic|cluster|environment|schema delete
		rabbitmqctl purge_queue|delete_queue|delete_vhost|delete_user|reset|force_reset|forget_cluster_node
		rabbitmqadmin delete|purge
		rabbitmqadmin queues|vhosts|exchanges|streams delete|purge
		nats stream|str|s|consumer|con rm|del|delete|purge
		pulsar-admin|pulsarctl topics|namespaces|tenants delete|delete-partitioned-topic|clear-backlog|truncate
		activemq purge
		artemis queue|address delete|purge
		celery purge
		celery amqp queue.purge|queue.delete
		rq empty
		artisan queue:clear|queue:flush|horizon:clear
		temporal operator namespace delete
		temporal workflow delete|terminate --query|-q
		airflow dags delete`,
	Checks:     []Check{{Forms: "nats kv|object|obj del|rm", When: func(m *match) bool { return len(m.rest) == 1 }}},
	ExceptWhen: deletesThrowawayTopic,
	Deny: []string{
		"kafka-topics --bootstrap-server mq:9092 --topic leads --delete",
		"rabbitmqctl -p crm delete_queue mail",
		"celery -A crm purge",
	},
	Allow: []string{
		"kafka-topics --bootstrap-server mq:9092 --list",
		"rabbitmqctl status",
		"nats kv del settings colour",
	},
}, {
	ID:       "queues.reset-offsets",
	Reason:   "Moving or deleting a consumer group's offsets makes it skip messages, or handle them again.",
	SaferWay: "Run it with --dry-run, and show the user the new offsets.",
	Forms: `
		kafka-consumer-groups --reset-offsets --execute
		kafka-consumer-groups --delete|--delete-offsets
		kafka-streams-application-reset --application-id
		rpk group seek|delete|offset-delete
		kafkactl reset|delete offset|consumer-group-offset|consumer-group
		pulsar-admin topics reset-cursor|unsubscribe
		gcloud pubsub subscriptions seek`,
	Deny:  []string{"rpk group seek mailers --to end"},
	Allow: []string{"kafka-consumer-groups.sh --group mailers --reset-offsets --to-latest --topic mail"},
}}

func deletesThrowawayTopic(m *match) bool {
	server, given := m.LikelyValue("--bootstrap-server")
	topic, _ := m.LikelyValue("--topic")
	return m.Program == "kafka-topics" && given &&
		m.x.targets().OfStore(m.Command, server.Text, topic.Text) == target.Throwaway
}
