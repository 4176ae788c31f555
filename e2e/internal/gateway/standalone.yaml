# What a Kubernetes cluster would have around examples/envoy-gateway, for Envoy Gateway's standalone mode.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: standalone}
spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: models, namespace: agents}
spec:
  gatewayClassName: standalone
  infrastructure:
    parametersRef: {group: gateway.envoyproxy.io, kind: EnvoyProxy, name: models}
  listeners: [{name: http, protocol: HTTP, port: 8787}]
---
# Without Kubernetes a Service has no endpoints.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: litellm, namespace: agents}
spec:
  endpoints: [{ip: {address: 127.0.0.1, port: ${UPSTREAM_PORT}}}]
---
# Envoy fetches the module from the controller. Even in standalone mode it needs this Secret for that,
# and looks for the controller by its name in a cluster, and for the authority's certificate in /certs.
apiVersion: v1
kind: Secret
metadata: {name: envoy, namespace: envoy-gateway-system}
type: kubernetes.io/tls
data: {tls.crt: "${CERTIFICATE}", tls.key: "${KEY}"}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata: {name: controller-address, namespace: agents}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: models}
  type: JSONPatch
  jsonPatches:
  - type: type.googleapis.com/envoy.config.cluster.v3.Cluster
    name: wasm_cluster
    operation:
      op: replace
      path: /load_assignment/endpoints/0/lb_endpoints/0/endpoint/address/socket_address
      value: {address: 127.0.0.1, port_value: 18002}
  - type: type.googleapis.com/envoy.config.cluster.v3.Cluster
    name: wasm_cluster
    operation:
      op: replace
      path: /transport_socket/typed_config/common_tls_context/validation_context/trusted_ca/filename
      value: "${AUTHORITY}"
